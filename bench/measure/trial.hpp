#pragma once

#include "measure/candidate.hpp"
#include "model/result.hpp"

namespace clsweep {

// One case on its way to a result: prepare, sample in rounds, conclude.
// Any step may throw, and the caller turns that into the case's status.
class Trial {
 public:
  Trial(const Context& context, const Case& spec, std::vector<Sample> earlier)
      : context_(context), result_{.spec = spec}, earlier_(std::move(earlier)) {}

  // Tunes, builds, verifies a first launch and warms up.
  void prepare();

  [[nodiscard]] uint64_t launches_per_sample() const { return result_.launches_per_sample; }

  Sample sample(uint64_t launches);

  [[nodiscard]] bool precise() const;
  [[nodiscard]] bool exhausted() const;

  // Verifies again, and retakes samples that are too fast to believe.
  void conclude();

  // Whether the samples were to be timed by events, and whether the wall clock bears them out.
  [[nodiscard]] bool wants_events() const;
  [[nodiscard]] bool events_hold() const;

  // Fills in the times, from events if `trust_events`.
  Result finish(bool trust_events);

  Result& result() { return result_; }

 private:
  Timing checked_launch(bool repeat = false);
  void warm_up();
  void keep(const Timing& timing, double seconds_spent);
  [[nodiscard]] std::string work() const;
  [[nodiscard]] std::vector<double> times(bool from_events) const;

  const Context& context_;
  Result result_;
  std::vector<Sample> earlier_;
  std::unique_ptr<Candidate> candidate_;
  std::vector<Timing> samples_;
  Timing checked_;  // launches that are known to have done their work
  Timing sampled_;  // all samples, those that gave way included
  Overhead overhead_;
  double seconds_spent_ = 0;
};

}  // namespace clsweep
