#pragma once

#include "backends/executor.hpp"
#include "model/checkup.hpp"
#include "workloads/common/tallied.hpp"

namespace clsweep {

struct BadWords {
  uint64_t count = 0;
  std::vector<BadWord> examples;  // by their offsets in the array, lowest first
};

// Launches the tallied jobs of one workspace, which share their tally.
class TallyKeeper {
 public:
  // Throws WrongOutput if the tally shows that the check did not do its own work.
  BadWords launch(const TalliedJob& tallied, Launcher& launcher);

 private:
  reference::Tally last_;
};

}  // namespace clsweep
