#pragma once

#include "measure/candidate.hpp"
#include "model/result.hpp"

namespace clsweep {

constexpr size_t most_forms_tried = 64;

// Calls `cost` for every form in turn or, if there are more than most_forms_tried, for that many, which the
// model chooses. `cost` returns nothing for a form that cannot run.
void try_forms(const std::vector<Form>& forms, uint64_t seed,
               const std::function<std::optional<double>(const Form&)>& cost);

// Searches the space of a tuned case. The times are thrown away: the fastest of many noisy times is biased,
// and nothing here was verified.
Choice search_forms(const Context& context, const Case& spec);

}  // namespace clsweep
