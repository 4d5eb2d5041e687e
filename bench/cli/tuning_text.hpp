// The answer of `clsweep tune`, for a terminal.
#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

// The best cases of each search, and which macros mattered.
std::string tuning_text(const Advice& advice, bool several_files);

// What Oclgrind said of the winners. Anything but a clean audit follows the label `warning`.
std::string audits_text(const Advice& advice, bool several_files, const std::string& warning);

// What follows the status of `count` trials that failed for the same cause as this one.
std::string failed_trials_text(const Result& example, size_t count);

}  // namespace clsweep
