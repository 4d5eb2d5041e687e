#pragma once

#include "runner/schedule.hpp"

namespace clsweep {

// Has several workers build the plan's programs side by side, before anything is timed. Drivers keep what
// they build in a cache on disk, where the measuring workers then find it. Nothing depends on this: what
// fails here fails again in its own case. Gives up after `patience_seconds`, or at a signal.
void precompile(const Campaign& campaign, double patience_seconds);

}  // namespace clsweep
