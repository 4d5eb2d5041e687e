#include "model/timing.hpp"

#include <algorithm>

#include "model/statistics.hpp"

namespace clsweep {
namespace {

// An event time may pass the wall time around it by this much: two clocks never tick quite alike, and
// NVIDIA's timer moves in steps of 1 µs at each end.
constexpr double clock_rate_error = 0.02;
constexpr double timer_steps_seconds = 2e-6;

// A CPU's driver first has to wake its threads. On a shared machine that honestly takes anything up to this.
constexpr double waking_seconds = 200e-6;

// An event time must cover this share of a long launch's wall time, less waking and a few empty launches. The
// share is tight enough to show a clock that is a tenth short.
constexpr double long_launch_share = 0.9;
constexpr double empty_launches_of_overhead = 4;

// Those allowances swallow a short launch whole, so it gets a looser test of its own. Honest drivers pass it
// with room to spare, and the clocks that are reported as 23 and 42 times short do not.
constexpr double short_launch_share = 0.15;
constexpr double quickest_empty_launches = 2;
constexpr double short_launch_slack_seconds = 10e-6;

// A dropped launch costs only its overhead. A real one takes at least these shares of a checked launch's
// time: of its waking, which varies several-fold, and of the work after that, which a warm cache can speed
// up.
constexpr double least_share_of_waking = 0.1;
constexpr double least_share_of_work = 0.6;

}  // namespace

Timing Timing::of_launch(double wall, double event) {
  const bool possible = event > 0 && event <= wall * (1 + clock_rate_error) + timer_steps_seconds;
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
  const double long_overhead = empty_launches_of_overhead * overhead.typical + waking_seconds;
  const double short_overhead = quickest_empty_launches * overhead.least + short_launch_slack_seconds;
  return clocks_agree(samples, long_launch_share, long_overhead) &&
         clocks_agree(samples, short_launch_share, short_launch_share * short_overhead);
}

Timing without_compiling(const Timing& first, const Timing& later) {
  if (first.impossible_event || !clocks_agree(later, long_launch_share, 0)) return first;
  return Timing::of_launch(first.event() / long_launch_share, first.event());
}

Timing slower_of(const Timing& one, const Timing& other) {
  return Timing::of_launch(std::max(one.wall(), other.wall()), std::max(one.event(), other.event()));
}

bool implausibly_fast(const Timing& sample, const Timing& checked) {
  const double waking = std::min(checked.fastest_wall, waking_seconds);
  const double least = least_share_of_waking * waking + least_share_of_work * (checked.fastest_wall - waking);
  if (sample.fastest_wall < least) return true;
  // A short launch is nearly all overhead on the wall clock, but not on the device's.
  if (checked.impossible_event || sample.impossible_event) return false;
  const double event = std::min(sample.event(), sample.fastest_event + timer_steps_seconds / 2);
  return event < short_launch_share * checked.fastest_event;
}

}  // namespace clsweep
