#pragma once

#include "backends/executor.hpp"

namespace clsweep::opencl {

std::unique_ptr<Executor> make_executor(const DeviceInfo& device);

// Builds each program and throws it away. One that does not build is passed over.
void build_programs(const DeviceInfo& device, const std::vector<Kernel>& programs);

}  // namespace clsweep::opencl
