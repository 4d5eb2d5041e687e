#include "analysis/health_standards.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/device_names.hpp"
#include "model/text.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {
namespace {

// The intervals of version 1.0 leave out drift. This is the 95% of `compare`'s assumption for a CPU.
constexpr double margin_of_first_version = 1.96 * 0.13;

// A device of the same model, in another run or in this one.
struct LikeDevice {
  const Run* run;
  const DeviceInfo* device;
  std::string source;
};

bool is_peak_case(const Result& result, const DeviceInfo& device) {
  const Case& spec = result.spec;
  const bool has_role = spec.role == Role::memory
                            ? result.regime == Regime::memory
                            : spec.role == Role::arithmetic || spec.role == Role::matrix_units;
  return result.ok() && spec.device == device.id && has_role && spec.variant == Variant::tuned &&
         spec.params.empty() && peak_rate(result) > 0;
}

// The cases that can stand for each peak, the fastest first. Memory is one peak, whatever the type.
std::vector<std::vector<const Result*>> peak_candidates(const Examined& examined) {
  std::map<std::tuple<bool, bool, Type>, std::vector<const Result*>> by_peak;
  for (const Result& result : examined.run.results) {
    if (!is_peak_case(result, examined.device)) continue;
    const bool computes = result.spec.role != Role::memory;
    by_peak[{computes, result.spec.role == Role::matrix_units, computes ? result.spec.type : Type::f32}]
        .push_back(&result);
  }
  std::vector<std::vector<const Result*>> all;
  for (auto& [peak, results] : by_peak) {
    std::ranges::sort(results, std::greater(), [](const Result* result) { return peak_rate(*result); });
    all.push_back(results);
  }
  return all;
}

// The lower end of a disturbed case's interval is a guess at the quiet machine, which judge_speed weighs
// apart.
double margin_upward(const Result& result) {
  const Estimate& seconds = *result.seconds;
  return std::log(result.disturbed ? seconds.high / seconds.median : seconds.median / seconds.low);
}

std::optional<Gauge> gauge_against(const Result& result, const LikeDevice& like) {
  const Result* best = nullptr;
  for (const Result& other : like.run->results) {
    const bool is_alike = other.spec.workload == result.spec.workload && other.spec.type == result.spec.type;
    // Arithmetic on a small array does not fill the device.
    const bool is_full_size =
        other.spec.role == Role::memory || 4 * count_of(other.spec.size) >= count_of(result.spec.size);
    if (!is_alike || !is_full_size || !is_peak_case(other, *like.device)) continue;
    if (best == nullptr || peak_rate(other) > peak_rate(*best)) best = &other;
  }
  if (best == nullptr) return std::nullopt;
  const Estimate& seconds = *best->seconds;
  double margin = std::hypot(margin_upward(result), std::log(std::max(seconds.high / seconds.median, 1.0)));
  if (like.device->is_cpu() && !best->blocks) margin = std::max(margin, margin_of_first_version);
  return Gauge{&result,
               peak_rate(*best),
               margin,
               peak_rate(*best),
               like.source + (best->disturbed ? " (measured on a busy machine)" : ""),
               number_among(like.device->conditions, "power_limit_w")};
}

// Against the middle one of these devices, so that neither a sick nor a lucky one sets the standard.
std::vector<Gauge> gauges_against(const Examined& examined, const std::vector<LikeDevice>& likes) {
  std::vector<Gauge> gauges;
  for (const auto& candidates : peak_candidates(examined)) {
    for (const Result* result : candidates) {
      std::vector<Gauge> all;
      for (const LikeDevice& like : likes) {
        if (auto gauge = gauge_against(*result, like)) all.push_back(std::move(*gauge));
      }
      if (all.empty()) continue;
      std::ranges::stable_sort(all, {}, &Gauge::expected);
      gauges.push_back(all[all.size() / 2]);
      break;
    }
  }
  return gauges;
}

double healthy_share_of_bandwidth(const DeviceInfo& device) {
  constexpr double narrowest_hbm_bits = 1024;
  const bool has_ecc = device.conditions.contains("ecc") && device.conditions.at("ecc") == "true";
  // GDDR keeps its check bits among the data, and moves them over the same bus.
  if (has_ecc && number_among(device.conditions, "memory_bus_bits") < narrowest_hbm_bits) return 0.7;
  return device.compute_capability == 90 ? 0.9 : 0.8;
}

// The f32 peak that a card is held to, and a healthy one's share of it. The stored peak is at the clock seen
// under load, but a card that is held down must not set its own standard.
std::pair<double, double> fair_f32_peak(const Examined& examined, const Result& result, double stored) {
  constexpr double least_capped_clock_share = 1.0 / 3;
  const DeviceInfo& device = examined.device;
  const double highest = 2 * number_among(device.conditions, "max_sm_clock_mhz") *
                         number_among(device.conditions, "cuda_cores") / 1000;
  const auto watts =
      result.metrics.contains("watts") ? std::optional(result.metrics.at("watts")) : std::nullopt;
  const bool is_capped = includes(result.conditions, {{"throttle", "power cap"}}) &&
                         !has_lowered_limit(examined.sensors()) && may_be_at_limit(watts, examined.sensors());
  // Unlike a GeForce card, an H100 or H200 runs at its highest clock until something slows it.
  if (device.compute_capability == 90 && !is_capped && highest > 0) return {highest, 0.99};
  const bool is_held_down =
      stored < (is_capped ? least_capped_clock_share : least_working_clock_share) * highest;
  // Kepler's last third of cores works only on pairs of independent instructions.
  return {is_held_down ? highest : stored,
          device.compute_capability > 0 && device.compute_capability < 50 ? 0.6 : 0.9};
}

std::vector<Gauge> gauges_of_theory(const Examined& examined) {
  const DeviceInfo& device = examined.device;
  const TheoreticalPeaks peaks = device.theoretical.value_or(TheoreticalPeaks{});
  std::vector<Gauge> gauges;
  for (const Result* result : peak_cases(examined)) {
    const auto add = [&](double whole, double share) {
      // A peak that the rate itself refutes says nothing.
      if (peak_rate(*result) < 1.05 * whole)
        gauges.push_back({result, share * whole, margin_upward(*result), whole});
    };
    const Case& spec = result->spec;
    if (spec.role == Role::memory && peaks.gb_per_s) add(*peaks.gb_per_s, healthy_share_of_bandwidth(device));
    if (spec.role == Role::arithmetic && spec.type == Type::f32 && peaks.gflops_f32)
      std::apply(add, fair_f32_peak(examined, *result, *peaks.gflops_f32));
  }
  return gauges;
}

bool is_same_model(const DeviceInfo& device, const DeviceInfo& other) {
  return has_same_name(device, other) && !model_difference(device, other);
}

std::vector<LikeDevice> likes_among(const DeviceInfo& device, const std::vector<Yardstick>& yardsticks,
                                    bool collected) {
  const auto driver_of = [](const DeviceInfo& one) { return one.platform.value_or(Platform{}).name; };
  std::vector<LikeDevice> likes;
  for (const Yardstick& yardstick : yardsticks) {
    for (const DeviceInfo& other : yardstick.run.devices) {
      if (yardstick.collected != collected || !is_same_model(device, other)) continue;
      // A user may well want to hold one maker's driver against another's.
      if (!collected || driver_of(device) == driver_of(other))
        likes.push_back({&yardstick.run, &other, yardstick.name});
    }
  }
  return likes;
}

// Two drivers for one CPU are not two devices.
std::vector<LikeDevice> siblings_of(const Examined& examined) {
  const Run& run = examined.run;
  std::vector<LikeDevice> likes;
  for (const DeviceInfo& other : run.devices) {
    if (other.id != examined.device.id && !other.is_cpu() && is_same_model(examined.device, other) &&
        other.driver == examined.device.driver)
      likes.push_back({&run, &other, device_label(run.devices, other.id)});
  }
  return likes;
}

}  // namespace

double peak_rate(const Result& result) {
  return (result.spec.role == Role::memory ? result.gb_per_s() : result.gops()).value_or(0);
}

std::vector<const Result*> peak_cases(const Examined& examined) {
  std::vector<const Result*> peaks;
  for (const auto& candidates : peak_candidates(examined)) peaks.push_back(candidates.front());
  return peaks;
}

std::vector<Standard> standards_for(const Examined& examined, const std::vector<Yardstick>& yardsticks) {
  using Source = Standard::Source;
  std::vector<Standard> all = {
      {Source::against, gauges_against(examined, likes_among(examined.device, yardsticks, false))},
      {Source::sibling, gauges_against(examined, siblings_of(examined))},
      {Source::collection, gauges_against(examined, likes_among(examined.device, yardsticks, true))},
      {Source::theory, gauges_of_theory(examined)}};
  std::erase_if(all, [](const Standard& standard) { return standard.gauges.empty(); });
  return all;
}

bool has_same_name(const DeviceInfo& device, const DeviceInfo& other) {
  return device.kind == other.kind && device.shown_name() == other.shown_name();
}

std::optional<std::string> model_difference(const DeviceInfo& device, const DeviceInfo& other) {
  if (device.compute_units != other.compute_units) {
    return fmt::format("has {}, not {}",
                       device.is_cpu() ? amount_text(other.compute_units, "thread", "threads")
                                       : amount_text(other.compute_units, "compute unit", "compute units"),
                       device.compute_units);
  }
  if (device.is_cpu()) {
    // A host's `driver` names its vectors. A virtual machine may give one name to several generations.
    if (device.is_host() && device.driver != other.driver) return "has another instruction set";
    if (!std::ranges::equal(device.caches, other.caches, {}, &Cache::bytes, &Cache::bytes))
      return "has other caches";
    return std::nullopt;
  }
  // ECC takes up to an eighth of some cards' memory.
  const auto differ = [](double a, double b) {
    return a > 0 && b > 0 && std::min(a, b) < 0.85 * std::max(a, b);
  };
  if (!device.unified_memory &&
      differ(static_cast<double>(device.memory_bytes), static_cast<double>(other.memory_bytes)))
    return fmt::format("has {}, not {}", bytes_text(other.memory_bytes), bytes_text(device.memory_bytes));
  for (const char* name : {"memory_bus_bits", "max_memory_clock_mhz"}) {
    if (differ(number_among(device.conditions, name), number_among(other.conditions, name)))
      return "has another kind of memory";
  }
  return std::nullopt;
}

bool has_model(const std::vector<DeviceInfo>& devices, const DeviceInfo& device) {
  return std::ranges::any_of(devices, [&](const DeviceInfo& other) { return is_same_model(device, other); });
}

}  // namespace clsweep
