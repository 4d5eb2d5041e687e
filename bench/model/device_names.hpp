// What people call a device. The scripts' `label_devices` gives the same names.
#pragma once

#include "model/device.hpp"

namespace clsweep {

// "NVIDIA H200", "CPU OpenCL", "OpenMP" or "serial", with the id after it if another of these has that name.
std::string device_label(const std::vector<DeviceInfo>& devices, const std::string& id);

}  // namespace clsweep
