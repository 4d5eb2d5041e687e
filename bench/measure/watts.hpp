// The power that a case draws, from a stretch of launches of its own.
#pragma once

#include "measure/candidate.hpp"
#include "sensors/sensors.hpp"

namespace clsweep {

// A stretch gives up after this long, which the slowest gauge needs.
constexpr double longest_stretch_seconds = 1.5;

// Both figures are of the same time.
struct MeteredStretch {
  double seconds = 0;
  double watts = 0;
  double launches_per_second = 0;
  bool is_counted = true;  // by an energy counter, and not read from a gauge
};

// Whether a sensor tells the power of the device, and of nothing that belongs to others.
bool can_be_metered(const DeviceInfo& device);

// Launches back to back until the power is known, and verifies the output. Nothing if it is not known in
// time. Throws a CaseFailure.
std::optional<MeteredStretch> run_stretch(Candidate& candidate, const SourceOpener& open);

}  // namespace clsweep
