// `clsweep tune --save`: the winner, as a C header or as JSON.
#pragma once

#include "analysis/advice.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// Throws a UsageError unless every file can be saved.
void require_savable(const std::vector<std::string>& paths);

// Returns lines for the summary. Without a winner, it writes nothing. Throws if a file cannot be written.
std::string save_winner(const std::vector<std::string>& paths, const UserKernel& user, const Run& run,
                        const Advice& advice);

}  // namespace clsweep
