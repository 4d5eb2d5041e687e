#pragma once

#include "runner/examiner.hpp"

namespace clsweep {

// Loads all GPUs at once, and beside them the CPU's executors in turn. It books what it finds in
// `campaign.run.check` as it goes, and may throw Stopped.
void soak_devices(Campaign& campaign, double seconds, bool verbose, const OnCheckProgress& on_progress);

}  // namespace clsweep
