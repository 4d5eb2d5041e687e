// What a driver says about itself.
#pragma once

#include "backends/opencl/api.hpp"
#include "model/device.hpp"

namespace clsweep::opencl {

Platform describe_platform(const cl::Platform& platform);
DeviceInfo describe_device(const cl::Device& device, const std::string& id, const Platform& platform);
bool lists_extension(const cl::Device& device, std::string_view name);

}  // namespace clsweep::opencl
