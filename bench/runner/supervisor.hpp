#pragma once

#include "runner/dispatcher.hpp"

namespace clsweep {

// Has the workers measure the cases that lack a result, until all have one. Each round and each result goes
// to the journal and to the run. Returns false if a signal or the budget stopped it first.
bool supervise(Campaign& campaign, Journal& journal, const Supervision& supervision);

}  // namespace clsweep
