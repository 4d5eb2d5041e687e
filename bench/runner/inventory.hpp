#pragma once

#include "model/device.hpp"

namespace clsweep {

struct Inventory {
  std::map<std::string, Platform> platforms;  // by place, such as "cl0"
  std::vector<DeviceInfo> devices;
  std::vector<std::string> problems;  // drivers that crashed, hung or failed
  std::vector<std::string> hints;     // what to install or set
};

// Finds the hosts and, through workers, the OpenCL devices. A driver that crashes or hangs costs only its
// own platform or device. `wanted` are the items of --devices: if they name only hosts, no driver is woken.
Inventory take_inventory(double timeout_seconds, const std::vector<std::string>& wanted = {},
                         std::optional<double> budget_seconds = std::nullopt);

// Says why a GPU in the machine is not among the devices.
void add_gpu_hints(Inventory& inventory);

// The devices that the items name. Where a driver failed, an item that names none is no mistake of the
// user's, and the list may be empty.
std::vector<DeviceInfo> choose_devices(const Inventory& inventory, const std::vector<std::string>& items);

}  // namespace clsweep
