// Without an expected answer, the commonest one counts as right. Trials that a model chose have no vote: a
// search is drawn to what is fast and wrong, and would vote it in.
#pragma once

#include "model/result.hpp"

namespace clsweep {

class Vote {
 public:
  // Returns whether that changed which answer is the commonest.
  bool add(const Result& result);
  // Whether more random trials at this size are needed, since no answer is well ahead.
  [[nodiscard]] bool is_open(const Extent& size) const;
  // Whether there were such trials, and enough of them.
  [[nodiscard]] bool is_settled(const Extent& size) const;
  // Whether another answer than the result's is the commonest.
  [[nodiscard]] bool is_against(const Result& result) const;

 private:
  // By size, type and the metric of a buffer, then by answer.
  std::map<std::tuple<Extent, Type, std::string>, std::map<double, size_t>> tallies_;
};

// Cases of one size that do not give its commonest answer become `wrong`; all of them if none is commonest.
void settle_disagreements(std::vector<Result>& results);
// For a run that was stopped: a case that still waits to be compared with any other becomes pending.
void withhold_unjudged(Run& run);

}  // namespace clsweep
