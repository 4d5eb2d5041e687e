// Which cases are measured together, in what order, and what they will cost.
#pragma once

#include "runner/options.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// Crashes and hangs in a row.
constexpr int losses_to_give_up = 3;

// A failed call may have ruined the worker's context, and a user's stray write the inputs of its other cases.
inline bool may_have_spoilt_worker(const Result& result) {
  return result.cause == Cause::driver_failed ||
         (result.spec.group == Group::user && result.status == Status::wrong);
}

// What it takes to run a case again that has its result.
struct SampledCase {
  Choice choice;
  double spent_seconds = 0;  // of its timeout
  double check_seconds = 0;
};

// A checked plan with all that it takes to measure it.
struct Campaign {
  Run run;  // with the results that there are so far
  std::vector<Case> plan;
  Workloads workloads;
  RunOptions options;
  std::shared_ptr<UserKernel> user;            // for `tune`
  std::map<std::string, SampledCase> sampled;  // by name

  // Indices of the cases that have no result yet.
  [[nodiscard]] std::vector<size_t> unmeasured() const;

  // Guesses from the device's kind, for --dry-run, the progress bar and the pace of the schedule.
  [[nodiscard]] double estimated_seconds(const Case& spec) const;
  [[nodiscard]] double estimated_seconds(const std::vector<size_t>& indices) const;
  [[nodiscard]] uint64_t estimated_bytes(const Case& spec) const;

  // With one executor and a fixed number of samples there is nothing to pair, and results come sooner if
  // problems are measured one after another.
  [[nodiscard]] bool one_at_a_time() const {
    return run.devices.size() == 1 && options.sampling.repetitions > 0;
  }
};

// Cases on one device that share their arrays, as indices into the plan.
using Side = std::vector<size_t>;

// The sides that do the same work at the same size. They are compared, so they take their blocks in turn.
using Problem = std::vector<Side>;

// The most informative first. With `by_priority` a sweep of local sizes is a problem of its own, so that a
// budget goes to the headlines.
std::vector<Problem> make_problems(const Campaign& campaign, const std::vector<size_t>& wanted,
                                   bool by_priority);

// The memory that a side's arrays will take.
Footprint footprint_of(const Campaign& campaign, const Side& side);

}  // namespace clsweep
