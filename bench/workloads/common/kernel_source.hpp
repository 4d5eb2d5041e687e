#pragma once

#include "model/workload.hpp"

namespace clsweep {

// The prelude and the workload's file under kernels/, with that file's includes.
std::string kernel_source(const Workload& workload);

}  // namespace clsweep
