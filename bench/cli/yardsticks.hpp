#pragma once

#include "analysis/health.hpp"

namespace clsweep {

// The files and folders of --against. Throws a UsageError that names the file and the cause.
std::vector<Yardstick> named_yardsticks(const std::vector<std::string>& against);

// Those runs of the installed results collection that have one of these devices' models.
std::vector<Yardstick> collected_yardsticks(const std::vector<DeviceInfo>& devices);

}  // namespace clsweep
