#include "sensors/peaks.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace clsweep {
namespace {

// NVML's readings lag a little behind the clock.
constexpr double reading_error = 0.02;

struct Clock {
  double mhz = 0;
  std::string which = "the highest clock";
};

// Why the case was throttled, or nothing.
std::string throttle_of(const Result& result) {
  const std::string reason = text_among(result.conditions, "throttle");
  return reason == "none" ? "" : reason;
}

// Any card meets its power cap under a heavy load. One that slows down for another reason is ailing, and must
// not set its own standard.
bool is_healthy(const Result& result) {
  return throttle_of(result).empty() || throttle_of(result) == "power cap";
}

// The clock `name` in the case that is `foremost`, or else the highest in a case that kept the card at work.
Clock clock_under_load(const DeviceInfo& device, const std::vector<const Result*>& results,
                       const std::string& name, const Result* foremost) {
  const double highest = number_among(device.conditions, "max_" + name);
  const auto mhz_of = [&](const Result* result) {
    return result != nullptr && is_healthy(*result) ? number_among(result->conditions, name) : 0;
  };
  const Result* chosen = foremost;
  if (mhz_of(foremost) == 0) {
    for (const Result* result : results) {
      if (mhz_of(result) > std::max(mhz_of(chosen), least_working_clock_share * highest)) chosen = result;
    }
  }
  Clock clock{mhz_of(chosen), "the clock seen under load"};
  if (chosen == nullptr || clock.mhz == 0) return {highest};
  const bool capped = !throttle_of(*chosen).empty() && chosen == foremost;
  if (clock.mhz < (capped ? 1 : least_working_clock_share) * highest)
    clock.which += fmt::format("{} (the highest is {} MHz)", capped ? " and at the power cap" : "", highest);
  return clock;
}

}  // namespace

std::string text_among(const Facts& facts, const std::string& name) {
  return facts.contains(name) ? facts.at(name) : "";
}

double number_among(const Facts& facts, const std::string& name) {
  return to_double(text_among(facts, name)).value_or(0);
}

void add_reading(Facts& conditions, const Facts& reading) {
  for (const auto& [name, value] : reading) {
    const bool is_lower = (name.ends_with("_mhz") || name.starts_with("pcie_")) &&
                          number_among(reading, name) < number_among(conditions, name);
    const bool is_milder =
        value == "none" || (value == "power cap" && text_among(conditions, name) != "none");
    if (!conditions.contains(name) || !(is_lower || is_milder)) conditions[name] = value;
  }
}

void set_theoretical_peaks(DeviceInfo& device, const std::vector<Result>& results) {
  std::vector<const Result*> own;
  const Result* fastest = nullptr;  // at f32 arithmetic: the summary holds it against the peak
  for (const Result& result : results) {
    if (!result.ok() || result.spec.device != device.id) continue;
    own.push_back(&result);
    const bool counts = result.spec.role == Role::arithmetic && result.spec.type == Type::f32;
    if (counts && (fastest == nullptr || result.gops() > fastest->gops())) fastest = &result;
  }

  TheoreticalPeaks peaks{.source = "NVML:"};
  const double bus_bits = number_among(device.conditions, "memory_bus_bits");
  if (const Clock clock = clock_under_load(device, own, "memory_clock_mhz", nullptr);
      clock.mhz * bus_bits > 0) {
    peaks.gb_per_s = 2 * clock.mhz * bus_bits / 8 / 1000;
    peaks.source += fmt::format(" 2 x {} MHz x {} bits, at {}", clock.mhz, bus_bits, clock.which);
  }
  const double cores = number_among(device.conditions, "cuda_cores");
  const auto gflops_at = [&](const Clock& clock) { return 2 * clock.mhz * cores / 1000; };
  Clock clock = clock_under_load(device, own, "sm_clock_mhz", fastest);
  // A reading that the rate itself refutes was not taken under load.
  if (fastest != nullptr && fastest->gops() > gflops_at(clock) * (1 + reading_error))
    clock = clock_under_load(device, {}, "sm_clock_mhz", nullptr);
  if (gflops_at(clock) > 0) {
    peaks.gflops_f32 = gflops_at(clock);
    peaks.source += fmt::format("{} 2 x {} MHz x {} cores, at {}", peaks.gb_per_s ? ";" : "", clock.mhz,
                                cores, clock.which);
  }
  if (peaks.gb_per_s || peaks.gflops_f32) device.theoretical = peaks;
}

}  // namespace clsweep
