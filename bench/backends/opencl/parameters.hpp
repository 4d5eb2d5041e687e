// The arguments of a user's kernel, and what their types stand for.
#pragma once

#include "backends/opencl/session.hpp"
#include "model/signature.hpp"

namespace clsweep::opencl {

// A driver's text, up to its first NUL and fit to print.
std::string clean(const std::string& text);

// As the driver declares it, which costs no build.
Parameter parameter_of(const cl::Kernel& kernel, cl_uint index);

// Whether its type is a name that only the source explains.
bool needs_resolving(const Parameter& parameter);
// With that explained, which takes a few builds.
Parameter resolved(Session& session, const std::string& source, const std::string& options,
                   Parameter parameter);

}  // namespace clsweep::opencl
