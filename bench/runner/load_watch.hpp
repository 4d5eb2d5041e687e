#pragma once

#include <functional>
#include <utility>

#include "model/timing.hpp"
#include "platform/pauses.hpp"
#include "sensors/load.hpp"
#include "store/journal.hpp"

namespace clsweep {

// Tells other programs' load from that of the workers. It must start before they do.
class LoadWatch {
 public:
  LoadWatch() : monitor_(reading(0)) {}

  // Best between orders: a compiler that a driver has started counts as ours only once it has ended.
  void look(const std::function<double()>& seconds_of_living_workers);
  // Whether other programs were busy at any look since the last call.
  bool was_busy() { return std::exchange(busy_, false); }
  [[nodiscard]] const OtherLoad& so_far() const { return monitor_.so_far(); }

 private:
  [[nodiscard]] LoadReading reading(double workers_seconds) const;

  Stopwatch watch_;
  uint64_t pauses_ = pause_count();
  LoadMonitor monitor_;
  bool busy_ = false;
};

// Makes the run's record, and the journal's, the sum of the two.
void note_load(const OtherLoad& earlier, const OtherLoad& seen, Run& run, Journal& journal);

}  // namespace clsweep
