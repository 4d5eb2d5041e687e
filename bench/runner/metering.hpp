// Watts for a run's peak cases. Each runs once more when all sampling is over, so that its heat disturbs no
// case.
#pragma once

#include "runner/schedule.hpp"
#include "runner/workers.hpp"
#include "store/journal.hpp"

namespace clsweep {

// What it takes to run a case again that has its result.
struct SampledCase {
  Choice choice;
  double spent_seconds = 0;  // of its timeout
  double check_seconds = 0;
};

struct Metering {
  Campaign& campaign;
  Journal& journal;
  Workers& workers;
  const std::map<std::string, SampledCase>& sampled;  // by name
  std::function<double()> seconds_left;
  std::function<void(const Case&)> show_progress;
};

// A case that is wrong, crashes or hangs this time loses its result. An interrupt or the end of the budget
// only leaves the rest without watts.
void measure_watts(const Metering& metering);

}  // namespace clsweep
