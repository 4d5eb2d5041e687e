#include "runner/load_watch.hpp"

#include <thread>

namespace clsweep {

LoadReading LoadWatch::reading(double workers_seconds) const {
  return {watch_.seconds(), machine::core_seconds(), machine::own_cpu_seconds() + workers_seconds};
}

void LoadWatch::look(const std::function<double()>& seconds_of_living_workers) {
  // Even the shortest run watches for long enough to tell.
  constexpr double first_reading_seconds = 0.1;
  std::this_thread::sleep_for(std::chrono::duration<double>(first_reading_seconds - watch_.seconds()));
  if (watch_.seconds() - monitor_.last_reading_seconds() >= LoadMonitor::least_step_seconds) {
    const LoadReading now = reading(seconds_of_living_workers());
    // What other programs did during a pause has disturbed nothing.
    const uint64_t earlier = std::exchange(pauses_, pause_count());
    earlier == pauses_ ? monitor_.add(now) : monitor_.start_again(reading(seconds_of_living_workers()));
  }
  busy_ |= monitor_.busy();
}

void note_load(const OtherLoad& earlier, const OtherLoad& seen, Run& run, Journal& journal) {
  const OtherLoad now{earlier.seconds + seen.seconds, std::max(earlier.cores, seen.cores)};
  if (std::exchange(run.info.busy, now).seconds != now.seconds) journal.append(now);
}

}  // namespace clsweep
