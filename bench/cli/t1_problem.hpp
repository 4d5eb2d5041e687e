// A problem in the Auto-Tuning Association's T1 format, as docs/tune-formats.md describes it.
#pragma once

#include "cli/commands.hpp"

namespace clsweep {

// Adds the options that the file at `tune.path` stands for, except those that the user gave, and makes
// `tune.path` the kernel's file. Adds to `warnings` what it passes over. Throws a UsageError.
void read_problem(TuneArguments& tune, OptionValues& options, std::vector<std::string>& warnings);

}  // namespace clsweep
