#pragma once

#include "runner/options.hpp"
#include "store/journal.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// A checked plan with all that it takes to measure it.
struct Campaign {
  Run run;  // with the results that there are so far
  std::vector<Case> plan;
  Workloads workloads;
  RunOptions options;
  std::optional<UserKernel> user;

  [[nodiscard]] double estimated_seconds(const Case& spec) const;

  // Indices of the cases that have no result yet.
  [[nodiscard]] std::vector<size_t> unmeasured() const;
};

// Has workers measure the cases that lack a result, one worker at a time, until all have one, a signal
// arrives, or `seconds_left` have passed. Each result goes to the journal and to the run.
void supervise(Campaign& campaign, Journal& journal, double seconds_left, bool verbose);

}  // namespace clsweep
