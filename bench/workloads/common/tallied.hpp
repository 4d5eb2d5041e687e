// Jobs that check an array where it lies, and count its bad words in a tally, which is their first array.
#pragma once

#include "model/job.hpp"
#include "reference/patterns.hpp"

namespace clsweep {

struct TalliedJob {
  Job job;
  uint32_t witnesses = 0;  // that a launch adds to the tally
};

// `memory` is a whole number of MiB, and at most 2 GiB.
Job pattern_writer(const DeviceInfo& device, const Array& memory, const reference::Pattern& pattern);
TalliedJob pattern_reader(const DeviceInfo& device, const Array& memory, const reference::Pattern& pattern);

// Compares `output` with `right` and then poisons it, so that a launch which does nothing cannot pass.
TalliedJob output_comparer(const DeviceInfo& device, uint64_t threads, const Array& output,
                           std::vector<std::byte> right);

}  // namespace clsweep
