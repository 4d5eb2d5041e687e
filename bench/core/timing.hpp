// Launch times, and the rules for believing them.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>

namespace clsweep {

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

// Whether the event clock accounts for `share` of the wall time, less `allowance` seconds for launching.
// Noise only ever lengthens a launch, so the fastest on each clock are compared.
bool clocks_agree(const Timing& timing, double share, double allowance);

// Whether a launch in `sample` was so much faster than the fastest checked one that it may not have run.
bool implausibly_fast(const Timing& sample, double checked_wall);

}  // namespace clsweep
