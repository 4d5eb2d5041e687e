// Patterns over much of a device's free memory.
#pragma once

#include "backends/executor.hpp"
#include "model/checkup.hpp"

namespace clsweep {

// How much of the memory to test, in buffers of one size.
struct MemoryPlan {
  uint64_t wanted_bytes = 0;
  uint64_t buffer_bytes = 0;
  uint64_t buffers = 0;
};

// Without a share: 80% of a device's own memory, and a quarter of the host's.
MemoryPlan plan_memory_test(const DeviceInfo& device, uint64_t free_bytes, std::optional<double> share);

// `report` is told how far the test has got, several times a second.
MemoryTest test_memory(const DeviceInfo& device, Executor& executor, uint64_t free_bytes,
                       std::optional<double> share, uint64_t seed,
                       const std::function<void(const MemoryTest&)>& report);

}  // namespace clsweep
