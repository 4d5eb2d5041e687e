#pragma once

#include "backends/executor.hpp"

namespace clsweep {

// Runs jobs' host loops: on the calling thread for the serial host, on a team for OpenMP.
std::unique_ptr<Executor> make_host_executor(const DeviceInfo& device);

}  // namespace clsweep
