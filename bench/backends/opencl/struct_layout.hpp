// Asks the device's compiler where a struct's members lie.
#pragma once

#include "backends/opencl/declarations.hpp"
#include "backends/opencl/session.hpp"
#include "model/signature.hpp"

namespace clsweep::opencl {

// Builds `source`, runs one work-item of the kernel, and gives what it left in its one buffer, which starts
// as zeros. Throws BuildFailure.
void run_probe(Session& session, const std::string& source, const std::string& options, const char* kernel,
               std::span<std::byte> answer);

// Gives a type's name as OpenCL C's own scalar or vector type, if it is one.
using TypeResolver = std::function<std::string(const std::string&)>;

// Sets the parameter's members and size, or else its obstacle.
void add_layout(Session& session, const std::string& source, const std::string& options, const Declared& type,
                const TypeResolver& resolve, Parameter& parameter);

}  // namespace clsweep::opencl
