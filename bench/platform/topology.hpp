#pragma once

#include "model/device.hpp"
#include "platform/machine.hpp"

namespace clsweep {

// As many of these threads as the container's quota keeps at work, and at least one.
uint64_t within_quota(uint64_t threads);

// What OpenMP would use, within the container's quota.
uint64_t usable_threads();

// The OpenMP and the serial host, in that order.
std::vector<DeviceInfo> host_devices();

// The cores that these hardware threads belong to, each by its first hardware thread.
machine::Cpus cores_of(const machine::Cpus& cpus);

// Keeps the calling thread on this hardware thread.
void pin_thread(unsigned cpu);

// Where the allowed cores are unequal: all of them as a value for OMP_PLACES, the fastest first.
std::optional<std::string> places_by_speed();

// Governor, load, container limits, NUMA layout and thread pinning.
Facts host_conditions();

// Keeps the threads that fill and check arrays within the container's quota, and every team at its size.
void limit_default_threads();

// With OMP_PROC_BIND set, the OpenMP library pins a process's first thread as it loads. Workers, and the
// threads that a driver starts in them, would inherit that one core.
void undo_openmp_pinning();

}  // namespace clsweep
