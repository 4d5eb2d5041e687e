// Workloads that count their copies.
#pragma once

#include "workloads/common/transfers.hpp"

namespace clsweep {

// The twin's job, with its inputs uploaded before and its outputs downloaded after, as the case's `mode`
// says.
Job end_to_end_job(const Workload& workload, const Request& request);

}  // namespace clsweep
