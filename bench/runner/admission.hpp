#pragma once

#include <deque>
#include <utility>

#include "runner/schedule.hpp"

namespace clsweep {

// Decides when each problem starts. The supervisor goes through all running problems in passes, a round of
// each. New ones join a few at a time, so that preparing them spreads out the blocks of the others, and only
// as far as the memory, and what is left of a budget, allow.
class Admission {
 public:
  // What a running problem holds.
  struct Claim {
    size_t cases = 0;
    double seconds = 0;
    uint64_t host_bytes = 0;
    std::map<std::string, uint64_t> device_bytes;
  };

  struct Admitted {
    Problem problem;
    Claim claim;
  };

  // The arrays of all running problems may take `host_bytes`, and half of each device's memory.
  Admission(const Campaign& campaign, double seconds_left, uint64_t host_bytes);

  void begin_pass() { seconds_in_pass_ = 0; }

  // The next problem, if it starts in this pass. It always does if none is running.
  std::optional<Admitted> admit(double seconds_left);

  // Raises an estimate that the time of the problem's preparation has shown to be too low.
  void correct(Claim& claim, double preparation_seconds);
  void release(const Claim& claim);

 private:
  [[nodiscard]] bool fits(const Claim& held, const Claim& more) const;

  // As many of the next problem's sides as fit together, and at least one. Any others become the next
  // problem.
  Admitted take_next();

  const Campaign& campaign_;
  uint64_t host_bytes_;
  double seconds_per_pass_;
  double seconds_in_pass_ = 0;
  std::deque<Problem> waiting_;
  std::optional<Admitted> next_;
  Claim running_;
};

}  // namespace clsweep
