#pragma once

#include "backends/opencl/api.hpp"
#include "model/device.hpp"

namespace clsweep::opencl {

// The device that discovery described, wherever the driver lists it now. Throws DriverFailure if it is gone,
// or cannot be told from another.
cl::Device find_device(const DeviceInfo& wanted);

}  // namespace clsweep::opencl
