// OpenCL has no call that returns preprocessed source, so a kernel is built that holds it as a string.
#pragma once

#include "backends/opencl/session.hpp"

namespace clsweep::opencl {

// The source's lines without comments, and with those of the files that it includes.
std::vector<std::string> lines_with_includes(const std::string& source, const std::string& options);

// Those lines after the device's own preprocessor. Empty if the compiler refuses, as it may for more text
// than the device has constant memory.
std::string expanded_code(Session& session, const std::vector<std::string>& lines,
                          const std::string& options);

// As dimensions_used, after the device's own compiler has expanded the macros and decided the conditions.
std::vector<uint64_t> dimensions_of(Session& session, const std::vector<std::string>& lines,
                                    const std::string& kernel, const std::string& options);

}  // namespace clsweep::opencl
