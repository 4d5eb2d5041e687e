// The sensors: heat, power and clocks over the soak, and the memory's errors before and after the check.
#include <fmt/format.h>

#include "analysis/health_tests.hpp"
#include "analysis/wording.hpp"
#include "platform/remedies.hpp"

namespace clsweep {
namespace {

std::string hints_text(const SensorState& state) {
  std::string text;
  for (const std::string& hint : state.hints) text += " " + as_sentence(hint);
  return text;
}

std::vector<std::string> reading_texts(const Soak& soak, const SensorState& state) {
  std::vector<std::string> texts;
  if (const auto celsius = highest_reading(soak.points, &Reading::celsius)) {
    texts.push_back(fmt::format("reached {:.0f} °C", *celsius));
    if (state.slowdown_celsius) texts.back() += fmt::format(" (it slows at {:.0f})", *state.slowdown_celsius);
  }
  if (const auto watts = mean_reading(soak.points, &Reading::watts)) {
    texts.push_back(fmt::format("drew a mean of {:.0f} W", *watts));
    if (state.power_limit_w) {
      texts.back() +=
          fmt::format(" (its limit is {:.0f}{})", *state.power_limit_w,
                      has_lowered_limit(state)
                          ? fmt::format(", lowered from {:.0f}", state.default_power_limit_w.value_or(0))
                          : "");
    }
  }
  if (const auto mhz = mean_reading(soak.points, &Reading::clock_mhz)) {
    texts.push_back(fmt::format("ran at a mean of {:.0f} MHz", *mhz));
    if (state.max_clock_mhz) texts.back() += fmt::format(" (its highest is {:.0f})", *state.max_clock_mhz);
  }
  return texts;
}

std::optional<HealthFinding> readings_finding(const Examined& examined) {
  if (!examined.exam.soak) return std::nullopt;
  const Soak& soak = *examined.exam.soak;
  const SensorState& state = examined.sensors();
  std::vector<std::string> texts = reading_texts(soak, state);
  const auto throttling = throttling_of(examined);
  if (throttling) texts.push_back("had " + throttling->reason);
  if (texts.empty()) return std::nullopt;
  const std::string figures = fmt::format("In the soak it {}.", and_list(texts));
  if (throttling)
    return finding_of(Health::warn, throttling->diagnosis.cause,
                      figures + " " + throttling->diagnosis.advice);
  const bool shows_heat = std::ranges::any_of(soak.points, [&](const SoakPoint& point) {
    return point.reading.throttles || (point.reading.celsius && state.slowdown_celsius);
  });
  if (shows_heat) return finding_of(Health::pass, "as_expected", figures + hints_text(state));
  return finding_of(Health::unknown, "no_sensor",
                    figures + " No sensor tells whether it was too hot." + hints_text(state));
}

// Nothing unless both are known. A count that has gone down was reset in between.
uint64_t growth(std::optional<uint64_t> before, std::optional<uint64_t> after) {
  return before && after && *after > *before ? *after - *before : 0;
}

HealthFindings error_alarms(const ErrorCounts& before, const ErrorCounts& after, bool of_host) {
  HealthFindings findings;
  const auto add = [&](Health verdict, const char* cause, const std::string& message) {
    findings.push_back(finding_of(verdict, cause, message));
  };
  const auto errors_text = [](uint64_t count, const char* kind) {
    return fmt::format("{} {} ECC error{}", count, kind, count == 1 ? "" : "s");
  };
  const char* const find_module = "find the module with edac-util or in dmesg, and replace it";
  if (const uint64_t count = growth(before.uncorrected, after.uncorrected); count > 0) {
    add(Health::fail, "uncorrected_error",
        fmt::format("Its memory had {} during the check, where healthy memory has none. Data was lost: {}.",
                    errors_text(count, "new uncorrected"),
                    of_host ? find_module : "reset the card, and replace it if that happens again"));
  } else if (const auto earlier = std::max(before.uncorrected, after.uncorrected); earlier > 0U) {
    add(Health::warn, "earlier_error",
        fmt::format(
            "Its memory has had {} since the {}: {}.", errors_text(earlier.value_or(0), "uncorrected"),
            of_host ? "machine started" : "driver was loaded",
            of_host ? find_module
                    : "reset the card, so that it sets the bad memory aside, and run the check again"));
  }
  if (after.remap_failed.value_or(false) || before.remap_failed.value_or(false)) {
    add(Health::fail, "remap_failed",
        "It has failed to replace a bad row of its memory with a spare one. Take it out of service, and ask "
        "its "
        "maker for a replacement.");
  } else if (after.remap_pending.value_or(before.remap_pending.value_or(false))) {
    add(Health::warn, "remap_pending",
        "A bad part of its memory is waiting to be set aside. Reset the card or reboot, and run the check "
        "again.");
  } else if (const uint64_t rows = growth(before.remapped_rows, after.remapped_rows); rows > 0) {
    add(Health::warn, "new_remap",
        fmt::format(
            "It set aside {} of its memory during the check. Run the check again, and replace the card if "
            "the count keeps growing.",
            amount_text(rows, "bad row or page", "bad rows or pages")));
  }
  if (const uint64_t count = growth(before.corrected, after.corrected); count > 0) {
    add(Health::warn, "corrected_errors",
        fmt::format(
            "Its memory had {} during the check, which is rare in so short a time. No data was lost: run "
            "the check again, and watch the memory if the count keeps growing.",
            errors_text(count, "new corrected")));
  }
  return findings;
}

HealthFinding quiet_errors_finding(const ErrorCounts& before, const ErrorCounts& after) {
  if (!before.uncorrected && !after.uncorrected) {
    return finding_of(Health::unknown, "no_ecc",
                      "No count of ECC errors can be read: the memory has no ECC, or it is off or hidden.");
  }
  if (!before.uncorrected || !after.uncorrected) {
    return finding_of(Health::unknown, "not_run",
                      "The ECC errors were counted only once, so new ones would not have shown.");
  }
  std::vector<std::string> earlier;
  if (after.corrected > 0U)
    earlier.push_back(amount_text(after.corrected.value_or(0), "corrected error", "corrected errors"));
  if (after.remapped_rows > 0U)
    earlier.push_back(amount_text(after.remapped_rows.value_or(0), "row or page", "rows or pages") +
                      " set aside");
  return finding_of(
      Health::pass, "as_expected",
      earlier.empty()
          ? "Its memory had no ECC error."
          : fmt::format("Its memory had no new ECC error. Before the check it had {}, which does no harm.",
                        and_list(earlier)));
}

// A card that has fallen off the bus makes NVML hang, or deny that it is there.
std::optional<HealthFinding> silence_finding(const Examination& exam) {
  const std::string advice =
      fmt::format("The driver or the device may be in trouble: look at {}.", remedies::system_log);
  if (exam.sensor_mishap && status_of(exam.sensor_mishap->cause) != Status::skipped) {
    return finding_of(
        Health::warn, "sensors_failed",
        fmt::format("Its sensors could not be read: {} {}", as_sentence(exam.sensor_mishap->reason), advice));
  }
  if (exam.before && exam.after && !exam.before->sources.empty() && exam.after->sources.empty()) {
    return finding_of(Health::warn, "sensors_failed",
                      fmt::format("Its sensors answered before the tests, but not after them. {}", advice));
  }
  if (!exam.soak) return std::nullopt;
  // Even slow ones are read once a second.
  constexpr double silent_seconds = 3;
  const std::vector<SoakPoint>& points = exam.soak->points;
  const auto last = std::find_if(points.rbegin(), points.rend(), [](const SoakPoint& point) {
    return point.reading.celsius || point.reading.clock_mhz || point.reading.throttles;
  });
  if (last != points.rend() && points.back().at_seconds > last->at_seconds + silent_seconds) {
    return finding_of(Health::warn, "sensors_failed",
                      fmt::format("Its sensors stopped answering {:.0f} s into the soak. {}",
                                  last->at_seconds - exam.soak->start_seconds, advice));
  }
  return std::nullopt;
}

}  // namespace

HealthFindings judge_sensors(const Examined& examined) {
  const Examination& exam = examined.exam;
  const SensorState& state = examined.sensors();
  const ErrorCounts before = exam.before.value_or(SensorState{}).errors;
  const ErrorCounts after = exam.after.value_or(SensorState{}).errors;
  HealthFindings findings = error_alarms(before, after, examined.device.uses_host_memory());
  const bool has_alarms = !findings.empty();
  const auto silence = silence_finding(exam);
  if (silence) findings.push_back(*silence);
  if (const auto readings = readings_finding(examined)) {
    // What they said before they fell silent is no proof of health.
    if (!silence || readings->verdict != Health::pass) findings.push_back(*readings);
  } else if (!state.sources.empty()) {
    const bool has_soaked = exam.soak && !exam.soak->points.empty();
    findings.push_back(
        finding_of(Health::unknown, has_soaked ? "no_sensor" : "not_run",
                   has_soaked ? "No temperature, power or clock can be read." + hints_text(state)
                              : "Without a soak, no temperature, power or clock was read under load."));
  }
  if (findings.empty()) {
    if (!exam.before && !exam.after)
      return {finding_of(Health::unknown, "not_run", "The sensors were not read.")};
    return {finding_of(Health::unknown, "no_sensor",
                       "No sensor of this device can be read." + hints_text(state))};
  }
  if (!has_alarms && !state.sources.empty() && !examined.device.uses_host_memory())
    findings.push_back(quiet_errors_finding(before, after));
  return findings;
}

}  // namespace clsweep
