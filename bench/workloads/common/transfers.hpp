// Workloads that time copies between the host and a device.
#pragma once

#include "workloads/common/building.hpp"

namespace clsweep {

// The declaration that `upload` and `download` share.
Workload declare_transfer(Copy::Direction direction);

// Its source holds that stream's random numbers. Its destination is poisoned and then checked.
Array transferred_array(const Request& request, std::string name, uint32_t stream);

SizeRange transfer_sizes(const DeviceInfo& device, Type type, const Params& params);

// The step that moves an array as the case's `mode` says.
Copy copy_step(const Array& array, Copy::Direction direction, const Params& params);

bool is_opencl(const DeviceInfo& device, const Params& params);

}  // namespace clsweep
