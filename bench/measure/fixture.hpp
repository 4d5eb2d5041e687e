#pragma once

#include "measure/candidate.hpp"
#include "measure/evidence.hpp"

namespace clsweep {

// One case in a worker: prepared once, sampled a block at a time, and checked at the end. It keeps no
// samples. Any step may throw, which ends the case.
class Fixture {
 public:
  Fixture(const Context& context, const Case& spec) : context_(context), spec_(spec), result_{.spec = spec} {}

  // Builds the chosen form, verifies a first launch and finds the length of a sample. A second call starts
  // afresh.
  Preparation prepare(Choice choice);

  Block sample(uint64_t samples);

  // Verifies again, now that the timed launches are over.
  FinalCheck check();

  // In place of those three, for a trial of a user's kernel: a checked launch, samples until there are
  // enough, and another check.
  Screening screen(const std::function<bool(const std::vector<Timing>&)>& are_enough);
  // The first launch of that, ahead of time. It is not timed, and is where a CPU's driver compiles.
  void launch_first();

  // All that is known of the case besides its times.
  [[nodiscard]] const Result& result() const { return result_; }

 private:
  void build(Choice& choice);
  Timing checked_launch(bool is_final = false);
  void note_conditions();
  void verify(const Timing& launch);
  void vouch_for(Block& block, size_t tries);
  FinalCheck findings();
  Timing take_sample(uint64_t launches);
  Timing launch_for(uint64_t count, double seconds);
  Timing warm_up(double least_seconds, double most_seconds, size_t least_batches);

  const Context& context_;
  Case spec_;
  Result result_;
  std::unique_ptr<Candidate> candidate_;
  Overhead first_overhead_;
  std::optional<Timing> first_launch_;
  Timing checked_;             // launches that are known to have done their work
  double launch_seconds_ = 0;  // with what is done around it, such as emptying the caches
  double check_seconds_ = 0;   // poisoning and verifying, without the launch
  uint64_t blocks_ = 0;
};

// The result of a case that threw the exception now being handled.
Result result_of_exception(Result so_far);
Mishap mishap_of_exception();

}  // namespace clsweep
