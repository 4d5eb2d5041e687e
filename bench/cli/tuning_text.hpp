// The answer of `clsweep tune`, for a terminal.
#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

// The best cases of each search, and which macros mattered.
std::string tuning_text(const Advice& advice);

// What Oclgrind said of the winners, a paragraph for each finding. Anything but a clean audit is a warning.
std::vector<std::string> audits_texts(const Advice& advice);

// Of `count` trials that failed for the same cause as this one. It starts with their status.
std::string failed_trials_text(const Result& example, const std::string& device, size_t count);

// Of a user's kernel with many combinations of macros, only those among the best are worth one of a table's
// `rows`.
bool is_worth_a_row(const Advice& advice, size_t rows, uint64_t file, const Params& params);

}  // namespace clsweep
