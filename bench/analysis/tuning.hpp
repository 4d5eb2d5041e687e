// The answer of `clsweep tune`.
#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

// The case that the advice names, given the ok cases of one search in the order of the run. Null if there are
// none.
const Result* winner_among(const std::vector<const Result*>& ok_cases);

// Whether a search chose the run's cases. Macros are then an outcome, as the form of a tuned case is.
bool was_searched(const Run& run);

// The params of a user's kernel are its macros and `cold`.
Params macros_among(Params params);
Params without_macros(Params params);

}  // namespace clsweep
