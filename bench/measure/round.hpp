// The only use of Google Benchmark.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace clsweep {

// One case's part in a round.
struct Turn {
  std::string name;
  uint64_t launches = 1;

  // Runs that many launches and returns their total seconds. Must not throw.
  std::function<double(uint64_t launches)> run;
};

// Registers a fixture for each turn and runs each once, in order. The library's own repetitions would run a
// case to its end before the next begins, so a repetition of ours is a round.
void run_round(std::span<const Turn> turns);

}  // namespace clsweep
