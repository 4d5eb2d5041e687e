#pragma once

#include "runner/options.hpp"

namespace clsweep {

constexpr uint64_t max_cases = 1'000'000;

// The cases of a run. They follow from the selection and the devices' properties alone.
// Throws a UsageError if there are none, or too many.
std::vector<Case> make_plan(const Selection& selection, const std::vector<DeviceInfo>& devices,
                            const Workloads& workloads);

// Every combination of one value from each axis.
std::vector<Params> combinations(const std::vector<Axis>& axes);

}  // namespace clsweep
