// The soak: the sustained rates against the bursts, and when and why they fell.
#include <fmt/format.h>

#include "analysis/health_tests.hpp"
#include "analysis/wording.hpp"
#include "model/text.hpp"
#include "platform/remedies.hpp"

namespace clsweep {
namespace {

// Making the launches shorter takes less than this.
constexpr double stall_seconds = 3;

// Less than this is no fall: a GPU's boost eases as it warms, and a shared CPU drifts.
double least_fall(const DeviceInfo& device) { return device.is_cpu() ? 0.25 : 0.05; }

// A fall that nothing explains warns from here on. Without sensors it may well be the power limit.
double warning_fall(const DeviceInfo& device, bool shows_limit) {
  if (device.is_cpu()) return 0.4;
  return shows_limit && !device.unified_memory ? 0.15 : 0.35;
}

std::span<const SoakPoint> second_half(const Soak& soak) {
  return std::span(soak.points).subspan(soak.points.size() / 2);
}

// Zero where no launch of that load ended in the stretch.
double gops_at(const SoakPoint& point, size_t load) {
  return load < point.gops.size() ? point.gops[load] : 0;
}

std::optional<double> mean_gops(std::span<const SoakPoint> points, size_t load) {
  double sum = 0;
  double count = 0;
  for (const SoakPoint& point : points) {
    sum += gops_at(point, load);
    count += gops_at(point, load) > 0 ? 1 : 0;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

double share_kept(const SoakLoad& load) {
  return load.sustained_gops && load.burst_gops > 0 ? *load.sustained_gops / load.burst_gops : 1;
}

// The time that best parts the rates above `level` from those below it, so that one dip does not count.
double time_of_fall(const Soak& soak, size_t load, double level) {
  double start = soak.start_seconds;
  double fall = start;
  double above = 0;
  double most_above = 0;
  for (const SoakPoint& point : soak.points) {
    if (above > most_above) {
      most_above = above;
      fall = start;
    }
    if (gops_at(point, load) > 0) above += gops_at(point, load) - level;
    start = point.at_seconds;
  }
  return fall;
}

uint64_t launches_in(const Soak& soak) {
  uint64_t launches = 0;
  for (const SoakLoad& load : soak.loads) launches += load.launches;
  return launches;
}

std::string soak_seconds_text(double seconds) {
  return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 1 : 0);
}

std::string right_launches_text(const Soak& soak) {
  return fmt::format("{} in {} gave the right answer", amount_text(launches_in(soak), "launch", "launches"),
                     soak_seconds_text(soak.seconds));
}

std::string sustained_text(const Soak& soak) {
  std::vector<std::string> rates;
  for (const SoakLoad& load : soak.loads) {
    if (!load.sustained_gops) continue;
    rates.push_back(fmt::format("{} in {} ({}{})", gops_text(*load.sustained_gops, load.type),
                                arithmetic_text(load.role, load.type), share_text(share_kept(load)),
                                rates.empty() ? " of its burst" : ""));
  }
  if (rates.empty()) return right_launches_text(soak) + ".";
  return fmt::format("{}, and it sustained {}.", right_launches_text(soak), and_list(rates));
}

// "It slowed after 12 s"
std::string fall_text(const Soak& soak) {
  const double after = soak.fell_at_seconds.value_or(0) - soak.start_seconds;
  return after > 0 ? "It slowed after " + soak_seconds_text(after) : "It was slower from the start";
}

// The limit slows a card through its clock, so it explains no more of a fall than the clock does.
bool is_held_by_power(const Soak& soak, const SensorState& state, double kept) {
  const auto points = second_half(soak);
  const auto capped =
      std::ranges::count_if(points, [](auto& point) { return shows_throttle(point, Throttle::power_cap); });
  const auto watts = mean_reading(points, &Reading::watts);
  const bool is_at_limit =
      (static_cast<size_t>(capped) * 4 >= points.size() && may_be_at_limit(watts, state)) ||
      (state.power_limit_w && watts >= 0.95 * *state.power_limit_w);
  const auto mhz = mean_reading(points, &Reading::clock_mhz);
  return is_at_limit && (!mhz || !state.max_clock_mhz || kept >= 0.9 * *mhz / *state.max_clock_mhz);
}

std::string power_limit_text(const Soak& soak, const SensorState& state) {
  std::string text = "its power limit";
  if (state.power_limit_w) text += fmt::format(" of {:.0f} W", *state.power_limit_w);
  if (const auto mhz = mean_reading(second_half(soak), &Reading::clock_mhz))
    text += fmt::format(" and {:.0f} MHz", *mhz);
  return text;
}

std::string unexplained_fall_advice(const Examined& examined, bool shows_limit) {
  if (!examined.device.uses_host_memory()) {
    return shows_limit ? "and no sensor shows why. See whether another program used the card, and run the "
                         "check again."
                       : "and no sensor can tell whether heat or its power limit did that. Check the "
                         "cooling, and see "
                         "whether another program used the card.";
  }
  const bool has_company =
      examined.run.check && std::ranges::any_of(examined.run.check->devices, [&](auto& other) {
        return other.soak && other.device != examined.device.id &&
               !examined.run.device(other.device).is_cpu();
      });
  return fmt::format("and no sensor shows why. Heat, a power limit or other programs do that{}.",
                     has_company
                         ? ", and so can the GPUs' work beside it: check this device alone, with --devices"
                         : ": check the cooling, and run the check again on a quiet machine");
}

}  // namespace

void summarise_soak(Soak& soak, const DeviceInfo& device) {
  soak.fell_at_seconds.reset();
  for (size_t i = 0; i < soak.loads.size(); ++i)
    soak.loads[i].sustained_gops = soak.mishap ? std::nullopt : mean_gops(second_half(soak), i);
  const auto worst = std::ranges::min_element(soak.loads, {}, share_kept);
  if (worst == soak.loads.end() || share_kept(*worst) > 1 - least_fall(device)) return;
  const double halfway = worst->burst_gops * (1 + share_kept(*worst)) / 2;
  soak.fell_at_seconds = time_of_fall(soak, static_cast<size_t>(worst - soak.loads.begin()), halfway);
}

HealthFinding judge_soak(const Examined& examined) {
  if (!examined.exam.soak) return untested_finding(examined, "The soak", "duration");
  const Soak& soak = *examined.exam.soak;
  if (soak.mishap) {
    const std::string when = soak.seconds > 0
                                 ? fmt::format("After {} of {}, the soak", soak_seconds_text(soak.seconds),
                                               soak_seconds_text(soak.planned_seconds))
                                 : "The soak";
    HealthFinding finding = mishap_finding(examined, when, *soak.mishap);
    if (finding.verdict == Health::unknown && launches_in(soak) > 0)
      finding.message += fmt::format(" Before it stopped, {}.", right_launches_text(soak));
    return finding;
  }
  if (launches_in(soak) == 0)
    return finding_of(Health::unknown, "not_run", "The soak ended before its first launch.");

  const std::string figures = sustained_text(soak);
  if (const auto throttling = throttling_of(examined)) {
    const std::string when =
        soak.fell_at_seconds ? fall_text(soak) + ", with" : "It kept its speed, but there was";
    return finding_of(Health::warn, throttling->diagnosis.cause,
                      fmt::format("{} {} {} for {}. {}", figures, when, throttling->reason,
                                  soak_seconds_text(throttling->seconds), throttling->diagnosis.advice));
  }
  if (soak.longest_silence_seconds > stall_seconds) {
    return finding_of(
        Health::warn, "stalled",
        fmt::format("{} It stood still for {}, where a launch takes milliseconds. Look at {} for a reset "
                    "of the driver, and see whether the machine was swapping.",
                    figures, soak_seconds_text(soak.longest_silence_seconds), remedies::system_log));
  }
  if (!soak.fell_at_seconds) return finding_of(Health::pass, "as_expected", figures);

  const SensorState& state = examined.sensors();
  const double kept = share_kept(*std::ranges::min_element(soak.loads, {}, share_kept));
  if (is_held_by_power(soak, state, kept)) {
    return finding_of(Health::pass, "power_limit",
                      fmt::format("{} {}, at {}, which is normal.", figures, fall_text(soak),
                                  power_limit_text(soak, state)));
  }
  const bool shows_limit =
      soak.points.back().reading.throttles || (soak.points.back().reading.watts && state.power_limit_w);
  if (kept > 1 - warning_fall(examined.device, shows_limit)) {
    return finding_of(Health::pass, "small_fall",
                      fmt::format("{} {}, by no more than a healthy device may.", figures, fall_text(soak)));
  }
  return finding_of(
      Health::warn, "slowed",
      fmt::format("{} {}, {}", figures, fall_text(soak), unexplained_fall_advice(examined, shows_limit)));
}

}  // namespace clsweep
