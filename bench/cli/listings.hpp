// What `clsweep devices` and `clsweep list` print.
#pragma once

#include "model/workload.hpp"

namespace clsweep {

struct Inventory {
  std::map<std::string, Platform> platforms;  // by place, such as "cl0"
  std::vector<DeviceInfo> devices;
  std::vector<std::string> problems;  // drivers that crashed, hung or failed
  std::vector<std::string> hints;     // what to install
};

std::string devices_text(const Inventory& inventory);
std::string devices_json(const Inventory& inventory);
std::string workloads_text(const Workloads& workloads);
std::string workloads_json(const Workloads& workloads);

}  // namespace clsweep
