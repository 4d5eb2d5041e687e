#pragma once

#include "measure/candidate.hpp"
#include "model/result.hpp"

namespace clsweep {

// Searches the space of a tuned case. The times are thrown away: the fastest of many noisy times is biased,
// and nothing here was verified.
Choice search_forms(const Context& context, const Case& spec);

}  // namespace clsweep
