// The five tests of a health check, and what they share. docs/verdicts.md gives the reason for each rule.
#pragma once

#include "analysis/health.hpp"

namespace clsweep {

using HealthFindings = std::vector<HealthFinding>;

// One device, with all that the check found out.
struct Examined {
  const Run& run;
  const DeviceInfo& device;
  const Examination& exam;

  // The sensors' state before the tests, or else after them. Empty if neither was read.
  [[nodiscard]] const SensorState& sensors() const;

  // Whether other programs leave the device next to none of its memory.
  [[nodiscard]] bool is_occupied() const;
};

// Each leaves `test` for its caller to set.
HealthFindings judge_speed(const Examined& examined, const std::vector<Yardstick>& yardsticks);
HealthFindings judge_link(const Examined& examined);
HealthFinding judge_memory(const Examined& examined);
HealthFinding judge_soak(const Examined& examined);
HealthFindings judge_sensors(const Examined& examined);

// Sets the sustained rates and the time of the fall, which judge_soak reads.
void summarise_soak(Soak& soak, const DeviceInfo& device);

// A code, and a sentence on the likely cause and what to try.
struct Diagnosis {
  std::string cause;
  std::string advice;
  bool excuses = false;  // a setting or other work, and no fault: the finding can only warn
};

// The worst reason other than the power limit for which the device slowed itself in the soak.
struct Throttling {
  Diagnosis diagnosis;
  std::string reason;  // "a thermal slowdown"
  double seconds = 0;
};
std::optional<Throttling> throttling_of(const Examined& examined);

// Why this case may have been slower than it should be.
Diagnosis diagnose_shortfall(const Examined& examined, const Result& result, double reached);

// A card with faulty power sensing claims to be at its limit while it draws far less.
bool may_be_at_limit(std::optional<double> watts, const SensorState& state);

// Whether the power limit has been set below the card's default.
bool has_lowered_limit(const SensorState& state);

// The mean of a sensor over those points that have it, and its highest value.
using Sensor = std::optional<double> Reading::*;
std::optional<double> mean_reading(std::span<const SoakPoint> points, Sensor sensor);
std::optional<double> highest_reading(std::span<const SoakPoint> points, Sensor sensor);
bool shows_throttle(const SoakPoint& point, Throttle reason);

// `what` starts the sentence: "The soak".
HealthFinding mishap_finding(const Examined& examined, const std::string& what, const Mishap& mishap);

// The worst that happened to the device's copies, or to its other cases. Nothing if all are ok or
// unsupported.
std::optional<HealthFinding> failed_cases_finding(const Examined& examined, bool copies);

// For a test that has left no record. `option` switches it off.
HealthFinding untested_finding(const Examined& examined, const std::string& what, const std::string& option);

HealthFinding finding_of(Health verdict, std::string cause, const std::string& message);

// "91%" for 0.91.
std::string share_text(double share);

// "1 launch", "2 launches"
std::string amount_text(uint64_t count, std::string_view one, std::string_view many);

// With a full stop.
std::string as_sentence(std::string_view text);

// "f32" or "f16 matrix"
std::string arithmetic_text(Role role, Type type);

// "66100 GFLOPS"
std::string gops_text(double gops, Type type);

}  // namespace clsweep
