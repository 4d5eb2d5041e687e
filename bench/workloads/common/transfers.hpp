// Workloads that time copies between the host and a device.
#pragma once

#include "workloads/common/building.hpp"

namespace clsweep {

// The declaration that `upload` and `download` share.
Workload declare_transfer(Copy::Direction direction);

// The step that moves an array as the case's `mode` says.
Copy copy_step(const Array& array, Copy::Direction direction, const Params& params);

bool is_opencl(const DeviceInfo& device, const Params& params);

}  // namespace clsweep
