#pragma once

#include "backends/executor.hpp"

namespace clsweep::opencl {

std::unique_ptr<Executor> make_executor(const DeviceInfo& device);

}  // namespace clsweep::opencl
