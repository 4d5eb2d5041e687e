// What a user's options and a kernel's answers leave in doubt, as warnings.
#pragma once

#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// Describes each job once, so that it throws a UsageError for arguments that do not fit before anything is
// measured.
std::vector<std::string> rehearse(const UserKernel& user, const Workload& workload,
                                  const std::vector<Case>& plan, const Run& run);

// Adds the warnings and notes that follow from the results.
void add_caveats(const UserKernel& user, const Workload& workload, Run& run);

}  // namespace clsweep
