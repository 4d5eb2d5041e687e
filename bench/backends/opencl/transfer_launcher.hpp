#pragma once

#include "backends/opencl/buffers.hpp"

namespace clsweep::opencl {

// A launch is the job's uploads, its kernel if it has one, and its downloads.
std::unique_ptr<Launcher> make_transfer_launcher(Session& session, Buffers& buffers, const Job& job);

}  // namespace clsweep::opencl
