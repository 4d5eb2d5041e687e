// What `clsweep devices` and `clsweep list` print.
#pragma once

#include "model/workload.hpp"
#include "runner/inventory.hpp"

namespace clsweep {

std::string devices_text(const Inventory& inventory);
std::string devices_json(const Inventory& inventory);
std::string workloads_text(const Workloads& workloads);
std::string workloads_json(const Workloads& workloads);

}  // namespace clsweep
