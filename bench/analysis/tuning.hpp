// The answer of `clsweep tune`.
#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

// The case that the advice names, given the ok cases of one search in the order of the run. Null if there are
// none.
const Result* winner_among(const std::vector<const Result*>& ok_cases);

}  // namespace clsweep
