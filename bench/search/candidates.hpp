// The points that a search or a sweep may try: values of macros, and local sizes.
#pragma once

#include "model/sizes.hpp"
#include "model/workload.hpp"

namespace clsweep {

// Every combination of one value from each axis. An empty value leaves its axis out.
std::vector<Params> combinations(const std::vector<Axis>& axes);

// Every shape with sides that are powers of two that the device admits.
std::vector<Extent> all_local_sizes(const DeviceInfo& device, size_t dimensions);

// Without repeats, smallest first.
std::vector<Extent> distinct(std::vector<Extent> extents);

// What --local names, with `automatic` first if it has that.
std::vector<Extent> listed_local_sizes(const LocalSizes& listed, const DeviceInfo& device, size_t dimensions,
                                       const Extent& automatic);

// Those that a user's kernel is tried with, unless --local is given.
std::vector<Extent> usual_local_sizes(const DeviceInfo& device, size_t dimensions);

// The local sizes of a sweep that the user did not spell out.
std::vector<Extent> sparse_local_sizes(const Workload& workload, const DeviceInfo& device, bool quick);

// The space of a tuned case: every form with every local size worth trying, usually with the plain form among
// them.
std::vector<Form> form_space(const Workload& workload, const DeviceInfo& device, Type type, bool quick);

}  // namespace clsweep
