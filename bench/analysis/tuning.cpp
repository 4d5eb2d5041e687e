#include "analysis/tuning.hpp"

#include "analysis/ranking.hpp"

namespace clsweep {

const Result* winner_among(const std::vector<const Result*>& ok_cases) {
  return ok_cases.empty() ? nullptr : ranking(contenders_among(ok_cases))[0].result;
}

}  // namespace clsweep
