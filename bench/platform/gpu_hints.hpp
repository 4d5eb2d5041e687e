#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clsweep {

// For each GPU on the PCI bus whose vendor is not among those that OpenCL shows: the likely cause, and what
// to install. Loads drivers' libraries, so only a worker calls it. `root` holds sys/, dev/ and etc/.
std::vector<std::string> missing_gpu_hints(const std::vector<std::string>& shown_vendors,
                                           const std::filesystem::path& root = "/");

}  // namespace clsweep
