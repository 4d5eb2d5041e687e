// Time in which clsweep stands still: after Ctrl-Z or SIGSTOP, in a frozen container, or while the machine
// sleeps.
#pragma once

#include <cstdint>

namespace clsweep {

// Grows with every pause. Whatever was timed while it grew is worthless.
uint64_t pause_count();

// A stopwatch that stands still in a pause, for timeouts and budgets. It is too coarse to measure with.
class RunningWatch {
 public:
  [[nodiscard]] double seconds() const { return now() - start_; }

 private:
  static double now();
  double start_ = now();
};

// A frozen process gets no signal. While one of these lives, a RunningWatch must be read several times a
// second, so that a long gap shows a pause.
class Waiting {
 public:
  Waiting();
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
  ~Waiting();
};

// This process has stood still. A signal handler may call this.
void note_own_pause();

void note_workers_pause();

}  // namespace clsweep
