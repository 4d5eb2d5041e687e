#include "model/timing.hpp"

#include <algorithm>

#include "model/statistics.hpp"

namespace clsweep {

Timing Timing::of_launch(double wall, double event) {
  // A coarse device timer rounds up, and two clocks never tick quite alike.
  const bool possible = event > 0 && event <= wall * 1.02 + 2e-6;
  return {1, wall, event, wall, event, !possible};
}

Timing Timing::of_batch(uint64_t launches, double total_wall) {
  return {.launches = launches,
          .total_wall = total_wall,
          .fastest_wall = total_wall / static_cast<double>(launches),
          .impossible_event = true};
}

Timing& Timing::operator+=(const Timing& other) {
  launches += other.launches;
  total_wall += other.total_wall;
  total_event += other.total_event;
  fastest_wall = std::min(fastest_wall, other.fastest_wall);
  fastest_event = std::min(fastest_event, other.fastest_event);
  impossible_event |= other.impossible_event;
  return *this;
}

bool clocks_agree(const Timing& timing, double share, double allowance) {
  return !timing.impossible_event && timing.fastest_event >= share * timing.fastest_wall - allowance;
}

Overhead Overhead::of(const std::vector<double>& walls) {
  return {median_of(walls), *std::min_element(walls.begin(), walls.end())};
}

bool events_plausible(const Timing& samples, const Overhead& overhead) {
  return clocks_agree(samples, 0.9, 4 * overhead.typical + 200e-6) &&
         clocks_agree(samples, 0.15, 0.15 * (2 * overhead.least + 10e-6));
}

bool implausibly_fast(const Timing& sample, const Timing& checked) {
  // The first 200 µs of a launch are mostly threads waking up, which honestly varies several-fold.
  const double waking = std::min(checked.fastest_wall, 200e-6);
  if (sample.fastest_wall < 0.1 * waking + 0.6 * (checked.fastest_wall - waking)) return true;
  // A short launch is nearly all overhead on the wall clock, but not on the device's.
  if (checked.impossible_event || sample.impossible_event) return false;
  return std::min(sample.event(), sample.fastest_event + 1e-6) < 0.15 * checked.fastest_event;
}

}  // namespace clsweep
