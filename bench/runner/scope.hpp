// The sparse default plan: what a run measures of each workload along the axes that the user left out.
#pragma once

#include "runner/options.hpp"

namespace clsweep {

struct Scope {
  const Workload* workload = nullptr;
  bool plain = true;
  uint64_t curve_step = 0;  // the factor between sizes of the size curve; 0: no curve
  bool own_curve = false;   // the workload lists its sizes
  bool local_sweep = false;
  uint64_t cpu_sweep_bytes = UINT64_MAX;  // the largest working set for that sweep on a CPU
  std::vector<Type> types;
  std::vector<Type> tuned_types;
  Params params;  // axes held at one value
};

std::vector<Scope> scopes_of(const Selection& selection, const Workloads& workloads);

// How much of a machine's memory the arrays of all executors may take at once. With the workers themselves,
// that is at most half of it.
uint64_t room_for_arrays(uint64_t machine_bytes);

// The size at which all executors of a workload meet: large enough for each, if each can hold it and do it in
// time, and if they all fit in the machine at once. Nothing if there is nothing to compare.
std::optional<uint64_t> common_size(const Case& spec, const std::vector<Scope>& scopes,
                                    const std::vector<DeviceInfo>& devices, uint64_t machine_bytes);

}  // namespace clsweep
