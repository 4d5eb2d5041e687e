#pragma once

#include "backends/opencl/buffers.hpp"

namespace clsweep::opencl {

// A launch is the job's steps, in order and to completion.
std::unique_ptr<Launcher> make_launcher(Session& session, Buffers& buffers, const Job& job);

}  // namespace clsweep::opencl
