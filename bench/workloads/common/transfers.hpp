// Workloads that time data crossing between the host and a device.
#pragma once

#include "workloads/common/building.hpp"

namespace clsweep {

enum class Direction { up, down };

// The declaration that `upload` and `download` share.
Workload declare_transfer(Direction direction);

// How the case's `mode` moves data. The caller sets the directions.
Transfer transfer_of(const Params& params);

bool is_opencl(const DeviceInfo& device, const Params& params);

}  // namespace clsweep
