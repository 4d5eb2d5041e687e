// Why an installed driver, given by its platform's name, may not work.
#pragma once

#include <optional>
#include <string>

namespace clsweep {

// Something that is wrong with its surroundings right now, and the remedy.
std::optional<std::string> driver_setup_fault(const std::string& platform_name);

// The usual reasons for which it lists no device.
std::string why_no_device(const std::string& platform_name);

}  // namespace clsweep
