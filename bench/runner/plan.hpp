#pragma once

#include "runner/options.hpp"

namespace clsweep {

constexpr uint64_t max_cases = 1'000'000;

// The cases of a run. They follow from the selection, the devices' properties and the machine's memory alone.
// Throws a UsageError if there are none, or too many.
std::vector<Case> make_plan(const Selection& selection, const std::vector<DeviceInfo>& devices,
                            const Workloads& workloads, uint64_t machine_bytes);

// Keeps the cases whose names match the regular expression or, after a leading '-', do not.
void apply_filter(const std::string& filter, std::vector<Case>& plan);

}  // namespace clsweep
