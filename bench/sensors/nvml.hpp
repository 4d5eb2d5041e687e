// NVIDIA's management library, loaded at run time where it is present. Everything here only reads.
#pragma once

#include "model/device.hpp"
#include "platform/sensor_source.hpp"

namespace clsweep {

// Adds the highest clocks, the widths, the power limit, the ECC mode, and the theoretical peaks at those
// clocks.
void add_nvml_facts(DeviceInfo& device);

bool is_nvidias(const DeviceInfo& device);

// Null if NVML does not know the device.
std::unique_ptr<SensorSource> nvml_source(const DeviceInfo& device);

}  // namespace clsweep
