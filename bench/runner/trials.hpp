// One search: workers compile its trials side by side, and time them one at a time.
#pragma once

#include "runner/tuning.hpp"
#include "user_kernel/combinations.hpp"

namespace clsweep {

struct SearchPlan {
  Combinations combinations;
  uint64_t trials = 0;      // at most, with those of a resumed run
  bool open_ended = false;  // the budget is meant to end it
  Strategy strategy = Strategy::model;
  uint64_t seed = 1;  // another for each search, so that no combination is the only one to confirm itself
  Footprint arrays;   // of one trial

  [[nodiscard]] uint64_t tried_in(const Run& run) const;
  [[nodiscard]] bool samples() const { return open_ended || trials < combinations.space().size(); }
};

// Adds trials to the run and the journal until there are enough. Returns false if `has_time`, which is told
// the best time so far, ended them first, or if the device stopped opening. Throws Stopped.
bool take_trials(const Tuning& tuning, const SearchPlan& plan,
                 const std::function<bool(double lead)>& has_time);

}  // namespace clsweep
