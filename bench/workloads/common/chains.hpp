// Workloads in which each element starts a chain of dependent steps: multiply-adds, unless they bring their
// own.
#pragma once

#include "workloads/common/building.hpp"

namespace clsweep {

// The kernel's arguments are (in, out, steps, [shift,] n). With `shift`, the elements change sign
// every 2^shift. `steps` is even.
Job chain_job(const Workload& workload, const Request& request, uint64_t steps,
              std::optional<uint32_t> shift = std::nullopt);

// Takes chains from their starts to their ends: a host's loop, and a reference that works in place.
template <class T>
using HostChains = void (*)(const T* in, T* out, uint64_t count, uint64_t steps, bool streaming);
using WordChains = void (*)(std::span<uint32_t> values, uint64_t steps);

// For chains of 32-bit words, as long as the form says. The caller counts their operations.
Job word_chain_job(const Workload& workload, const Request& request, WordChains reference,
                   HostChains<uint32_t> on_host);

std::vector<Form> chain_forms(const DeviceInfo& device, Type type);

// Enough chains to keep every compute unit busy, in whole blocks of any form.
SizeRange chain_sizes(const DeviceInfo& device, Type type, const Params& params);

}  // namespace clsweep
