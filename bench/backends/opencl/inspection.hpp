#pragma once

#include "backends/executor.hpp"
#include "backends/opencl/session.hpp"

namespace clsweep::opencl {

// Builds the source and describes the kernel, or says why it cannot.
Signature inspect_kernel(Session& session, const Inspection& inspection);

}  // namespace clsweep::opencl
