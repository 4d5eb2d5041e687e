// OpenCL-CLHPP, at version 1.2 and with exceptions. Only this folder includes it.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <string>

#include "model/errors.hpp"

namespace clsweep::opencl {

// "clCreateBuffer failed with CL_INVALID_BUFFER_SIZE (-61)"
std::string describe(const cl::Error& error);

// Runs `body`, turning the library's exceptions into ours. `context` ends the sentence.
template <class Body>
auto guarded(const Body& body, const std::string& context = "") {
  try {
    return body();
  } catch (const cl::Error& error) {
    throw DriverFailure(describe(error) + context + ".");
  }
}

// Empty where there is no driver, or a platform has no device.
std::vector<cl::Platform> all_platforms();
std::vector<cl::Device> devices_of(const cl::Platform& platform);

}  // namespace clsweep::opencl
