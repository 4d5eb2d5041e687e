// Workloads in which each element starts a chain of multiply-adds.
#pragma once

#include "workloads/common/building.hpp"

namespace clsweep {

// The kernel's arguments are (in, out, steps, [shift,] n). With `shift`, the elements change sign
// every 2^shift. `steps` is even.
Job chain_job(const Workload& workload, const Request& request, uint64_t steps,
              std::optional<uint32_t> shift = std::nullopt);

std::vector<Form> chain_forms(const DeviceInfo& device, Type type);

// Enough chains to keep every compute unit busy, in whole blocks of any form.
SizeRange chain_sizes(const DeviceInfo& device, Type type, const Params& params);

}  // namespace clsweep
