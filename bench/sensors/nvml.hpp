// NVIDIA's management library, loaded at run time where it is present. Everything here only reads.
#pragma once

#include "model/device.hpp"

namespace clsweep {

// Adds the highest clocks, the widths, the power limit, the ECC mode, and the theoretical peaks at those
// clocks.
void add_nvml_facts(DeviceInfo& device);

// Clocks, temperature and throttle reasons at this moment.
Facts nvml_conditions(const DeviceInfo& device);

}  // namespace clsweep
