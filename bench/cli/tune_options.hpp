// The options that only `tune` has.
#pragma once

#include "cli/commands.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// Adds to `warnings` what may have been meant otherwise. Throws a UsageError.
UserKernel user_kernel_of(const TuneArguments& tune, std::vector<std::string>& warnings);

// Files are named without their folders: the command is published with the results.
std::string command_of(const TuneArguments& tune, const OptionValues& options);

}  // namespace clsweep
