#include "platform/pauses.hpp"

#include <atomic>

#include "model/timing.hpp"
#include "platform/machine.hpp"

namespace clsweep {
namespace {

// A busy machine keeps a waiting process from its core for far less than this.
constexpr double frozen_from_seconds = 0.5;

std::atomic<bool> was_continued = false;

struct Pauses {
  Stopwatch clock;
  double looked_at = 0;
  double running_seconds = 0;
  double slept_seconds = machine::slept_seconds();
  uint64_t count = 0;
  int waiting = 0;
};

// Books the time since the last call, as a pause or as running.
Pauses& pauses_so_far() {
  static Pauses all;
  bool stopped = false;
  double now = 0;
  do {
    stopped |= was_continued.exchange(false);
    now = all.clock.seconds();
  } while (was_continued);
  const double gap = now - all.looked_at;
  all.looked_at = now;
  if (stopped || (all.waiting > 0 && gap > frozen_from_seconds)) {
    ++all.count;
  } else {
    all.running_seconds += gap;
  }
  // Linux's steady clock leaves out the machine's sleep by itself. On Windows, sleep is a gap as above.
  if (const double slept = machine::slept_seconds(); slept > all.slept_seconds + frozen_from_seconds) {
    all.slept_seconds = slept;
    ++all.count;
  }
  return all;
}

}  // namespace

uint64_t pause_count() { return pauses_so_far().count; }
double RunningWatch::now() { return pauses_so_far().running_seconds; }
Waiting::Waiting() { ++pauses_so_far().waiting; }
Waiting::~Waiting() { --pauses_so_far().waiting; }
void note_own_pause() { was_continued = true; }
void note_workers_pause() { ++pauses_so_far().count; }

}  // namespace clsweep
