#pragma once

#include "model/device.hpp"

namespace clsweep {

// What OpenMP would use, within the container's quota.
uint64_t usable_threads();

// The OpenMP and the serial host, in that order.
std::vector<DeviceInfo> host_devices();

// Governor, load, container limits, NUMA layout and thread pinning.
Facts host_conditions();

// Keeps the threads that fill and check arrays within the container's quota.
void limit_default_threads();

// With OMP_PROC_BIND set, the OpenMP library pins a process's first thread as it loads. Workers, and the
// threads that a driver starts in them, would inherit that one core.
void undo_openmp_pinning();

}  // namespace clsweep
