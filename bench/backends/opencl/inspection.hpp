#pragma once

#include <functional>
#include <span>

#include "model/device.hpp"
#include "model/signature.hpp"

namespace clsweep::opencl {

// Builds the source with each set of options and reports the kernel's arguments. An empty `kernel` means
// the only one in the file.
void inspect_kernel(const DeviceInfo& device, const std::string& source, const std::string& kernel,
                    std::span<const std::string> options,
                    const std::function<void(const Signature&)>& report);

}  // namespace clsweep::opencl
