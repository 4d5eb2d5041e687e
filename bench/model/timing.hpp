// Launch times, and the rules for believing them.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <vector>

namespace clsweep {

// The host has a large share in the time of a launch that is briefer than this.
constexpr double brief_launch_seconds = 200e-6;

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// One or more launches on both clocks, in seconds.
struct Timing {
  uint64_t launches = 0;
  double total_wall = 0;
  double total_event = 0;
  double fastest_wall = std::numeric_limits<double>::infinity();
  double fastest_event = std::numeric_limits<double>::infinity();
  bool impossible_event = false;  // zero, reversed, missing, or longer than the wall time around it

  static Timing of_launch(double wall, double event);
  static Timing of_batch(uint64_t launches, double total_wall);

  Timing& operator+=(const Timing& other);
  [[nodiscard]] double wall() const { return total_wall / static_cast<double>(launches); }
  [[nodiscard]] double event() const { return total_event / static_cast<double>(launches); }
};

// The wall time of a launch that does nothing, in seconds.
struct Overhead {
  double typical = 0;
  double least = 0;

  static Overhead of(const std::vector<double>& walls);
};

// Whether the event clock accounts for `share` of the wall time, less `allowance` seconds for launching.
// Noise only ever lengthens a launch, so the fastest on each clock are compared.
bool clocks_agree(const Timing& timing, double share, double allowance);

// The same for a case's samples: closely for long launches, roughly for short ones.
bool events_plausible(const Timing& samples, const Overhead& overhead);

// A first launch may wait for the driver's compiler, but outside its event time. So that is what it took, if
// `later` launches of the same kernel show the event clock to be true.
Timing without_compiling(const Timing& first, const Timing& later);

// What two launches vouch for, if only one is sure to have done the work. Each clock is taken by itself: a
// dropped launch can be the slower one on the wall clock.
Timing slower_of(const Timing& one, const Timing& other);

// Whether a launch in `sample` was so much faster than the fastest checked one that it may not have run.
bool implausibly_fast(const Timing& sample, const Timing& checked);

}  // namespace clsweep
