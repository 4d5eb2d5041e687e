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

  // The problems that start in this pass: at least one if none is running and any is waiting.
  std::vector<Admitted> next_pass(double seconds_left);
  void release(const Claim& claim);

 private:
  [[nodiscard]] bool fits(const Claim& held, const Claim& more) const;

  // As many of the next problem's sides as fit together, and at least one. Any others become the next
  // problem.
  Admitted take_next();

  const Campaign& campaign_;
  uint64_t host_bytes_;
  double seconds_per_pass_;
  std::deque<Problem> waiting_;
  std::optional<Admitted> next_;
  Claim running_;
};

}  // namespace clsweep
