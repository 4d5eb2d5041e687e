// What the workloads of the memory hierarchy share. They read words of 32 bits, and add with wrapping.
#pragma once

#include "workloads/common/building.hpp"

namespace clsweep {

// Long enough to hide the cost of launching, and short enough for a curve of thirty sizes.
constexpr double hierarchy_launch_seconds = 0.012;

// The request's elements in whole lines, at least one. Throws if 32 bits cannot index them.
uint64_t words_in_lines(const Request& request, uint64_t line_words);

// The request's elements as work-items, each of which repeats something slow. Throws if that would take
// minutes.
uint64_t slow_work_items(const Request& request);

Array random_words(std::string name, uint64_t length, uint64_t seed);

// The sequence element(0), element(1), ... for elements that take too long or branch too much to vectorise.
Generator words_of(std::function<uint32_t(uint64_t)> element);

// One array that only memory can hold.
SizeRange one_array_in_memory(const DeviceInfo& device, Type type, const Params& params);

// From 4 KiB to such an array, doubling.
std::vector<uint64_t> doubling_sizes(const DeviceInfo& device, Type type, Variant variant);

// The job's kernel, over so many work-groups of the form's local size.
void launch_groups(Job& job, const Request& request, uint64_t groups);

}  // namespace clsweep
