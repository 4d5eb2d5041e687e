#pragma once

#include <set>

#include "runner/trials.hpp"
#include "user_kernel/vote.hpp"

namespace clsweep {

// What one search has found so far, with the trials of a resumed run, and what it wants to try next.
class TrialBook {
 public:
  TrialBook(const Tuning& tuning, const SearchPlan& plan);

  // Nothing if the trials that are done or under way are all that it may take.
  std::optional<Proposal> propose();
  // Adds the result to the run and the journal.
  void enter(const Proposal& proposal, Result result, double compile_seconds);

  [[nodiscard]] uint64_t done() const { return done_; }
  // The best time of a trial whose answer stands.
  [[nodiscard]] std::optional<double> lead() const { return lead_; }
  // Whether these macros have crashed or hung too often.
  [[nodiscard]] bool has_given_up(const Params& params) const;

 private:
  [[nodiscard]] bool is_hopeless() const;
  void tell(uint64_t number, const Result& result);
  void tell_all();

  const Tuning& tuning_;
  const SearchPlan& plan_;
  Search search_;
  Vote vote_;
  std::vector<std::pair<uint64_t, size_t>> entries_;  // numbers in the space, and places among the results
  std::set<std::string> names_;
  std::map<Params, int> losses_in_a_row_;
  uint64_t losses_ = 0;
  uint64_t done_ = 0;
  uint64_t under_way_ = 0;
  uint64_t last_number_ = 0;
  std::optional<double> lead_;
  double launch_cost_ = 0;  // as last seen
};

}  // namespace clsweep
