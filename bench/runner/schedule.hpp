// The order in which a plan is measured, and what it will cost.
#pragma once

#include "runner/options.hpp"

namespace clsweep {

// Cases that share their arrays and are ranked against each other, so their samples are interleaved.
// Holds indices into the plan.
using Heat = std::vector<size_t>;

// Heats in the plan's order or, `by_priority`, the most informative first.
std::vector<Heat> make_heats(const std::vector<Case>& plan, const std::vector<size_t>& wanted,
                             bool by_priority);

// A guess from the device's kind, for --dry-run and the progress bar.
double estimated_seconds(const Case& spec, const Workload& workload, const DeviceInfo& device,
                         const Sampling& sampling);

uint64_t estimated_bytes(const Case& spec, const Workload& workload);

}  // namespace clsweep
