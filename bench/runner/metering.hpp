// Watts for a run's peak cases. Each runs once more when all sampling is over, so that its heat disturbs no
// case.
#pragma once

#include "runner/schedule.hpp"
#include "runner/workers.hpp"
#include "store/journal.hpp"

namespace clsweep {

struct Metering {
  Campaign& campaign;
  Journal& journal;
  Workers& workers;
  std::function<double()> seconds_left;
  std::function<void(const Case&)> show_progress;
};

// A case that is wrong, crashes or hangs this time loses its result. An interrupt or the end of the budget
// only leaves the rest without watts.
void measure_watts(const Metering& metering);

}  // namespace clsweep
