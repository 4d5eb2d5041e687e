#pragma once

#include <functional>

#include "model/device.hpp"

namespace clsweep::opencl {

// Places are "cl0" for a platform and "cl0.1" for a device.
struct DiscoveryListener {
  // Called before the driver is asked about a place, which is passed over if it returns false.
  std::function<bool(const std::string& place)> enter;
  std::function<void(const std::string& place, const Platform&)> platform;
  std::function<void(const DeviceInfo&)> device;
};

// Throws DriverFailure where a driver answers with an error.
void discover(const DiscoveryListener& listener);

}  // namespace clsweep::opencl
