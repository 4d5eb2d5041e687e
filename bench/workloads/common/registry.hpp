// What the build finds: every file in bench/workloads/, and every file in kernels/.
#pragma once

#include <string_view>

#include "model/workload.hpp"

namespace clsweep {

// bench/workloads/NAME.cpp defines `Workload declare_NAME()`. The order is by group, then by name.
const Workloads& built_in_workloads();

// The text of kernels/NAME.cl.
std::string_view kernel_file(std::string_view name);

}  // namespace clsweep
