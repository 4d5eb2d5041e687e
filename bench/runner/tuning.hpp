// What the stages of `tune` share: the search, the race and the audit.
#pragma once

#include "runner/schedule.hpp"
#include "store/journal.hpp"

namespace clsweep {

// Told, several times a second, how much of a stage is done, from 0 to 1, and what is going on.
using ShowProgress = std::function<void(double share, const std::string& activity)>;

struct Tuning {
  Campaign& campaign;
  Journal& journal;
  bool verbose = false;
  std::function<double()> seconds_left;  // of the budget
  ShowProgress show;

  // Throws Stopped after a signal, or if the budget is spent.
  void require_time() const;
};

// What a launch costs beyond its event time, if the case has one.
std::optional<double> launch_cost_of(const Result& result);
// The time by which a search ranks an ok case. Where the event clock failed, that is the wall time less
// `launch_cost`, so that the case is not taken for a slow one.
double time_in_trial(const Result& result, double launch_cost);

// The ok cases of each device and size, warm and cold apart.
std::vector<std::vector<Result*>> rivals_in(Run& run);

}  // namespace clsweep
