// The sparse default plan: what is measured of a workload along the axes that the user left out.
#pragma once

#include "runner/options.hpp"

namespace clsweep {

struct Coverage {
  const Workload* workload = nullptr;
  bool plain = true;
  uint64_t curve_step = 0;  // the factor between sizes of the size curve; 0: one size only
  bool local_sweep = false;
  std::vector<Type> types;
  std::vector<Type> tuned_types;
  Params params;  // axes held at one value
};

std::vector<Coverage> coverage_of(const Selection& selection, const Workloads& workloads);

// The local sizes of a sweep that the user did not spell out.
std::vector<Extent> sparse_local_sizes(const Workload& workload, const DeviceInfo& device, bool quick);

// Every shape with sides that are powers of two that the device admits.
std::vector<Extent> all_local_sizes(const DeviceInfo& device, size_t dimensions);

}  // namespace clsweep
