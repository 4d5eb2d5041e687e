#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include "model/text.hpp"
#include "model/vocabulary.hpp"
#include "platform/gpu_hints.hpp"
#include "platform/linux/system_files.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

struct Vendor {
  std::string pci_id;
  std::string name;
  std::vector<std::string> device_words;   // in CL_DEVICE_VENDOR
  std::vector<std::string> library_words;  // in the name of its OpenCL library
  std::string packages;
};

const std::vector<Vendor>& vendors() {
  static const std::vector<Vendor> known = {
      {"0x10de",
       "NVIDIA",
       {"nvidia"},
       {"nvidia"},
       "nvidia-opencl-icd (Debian) or libnvidia-compute-<driver version> (Ubuntu)"},
      {"0x1002",
       "AMD",
       {"amd", "advanced micro"},
       {"amdocl", "rusticl", "mesa"},
       "ROCm's rocm-opencl-runtime, or mesa-opencl-icd with RUSTICL_ENABLE=radeonsi"},
      {"0x8086", "Intel", {"intel"}, {"igdrcl", "rusticl"}, "intel-opencl-icd"}};
  return known;
}

bool mentions_any(const std::string& text, const std::vector<std::string>& words) {
  return std::any_of(words.begin(), words.end(),
                     [&](auto& word) { return lower(text).find(word) != std::string::npos; });
}

// The libraries that the ICD loader would open.
std::vector<std::string> registered_libraries(const fs::path& root) {
  const char* folder = std::getenv("OCL_ICD_VENDORS");
  const char* extra = std::getenv("OCL_ICD_FILENAMES");
  std::vector<std::string> libraries = split(extra != nullptr ? extra : "", ':');
  for (const fs::path& file : entries(folder != nullptr ? fs::path(folder) : root / "etc/OpenCL/vendors")) {
    if (file.extension() == ".icd") libraries.push_back(value_in(file));
  }
  return libraries;
}

std::string likely_cause(const Vendor& vendor, const fs::path& card, const fs::path& root) {
  std::vector<std::string> libraries = registered_libraries(root);
  std::erase_if(libraries,
                [&](const std::string& library) { return !mentions_any(library, vendor.library_words); });
  if (libraries.empty())
    return "No ICD file in /etc/OpenCL/vendors names a driver for it. Install " + vendor.packages;
  const auto loads = [](const std::string& library) { return dlopen(library.c_str(), RTLD_LAZY) != nullptr; };
  if (std::none_of(libraries.begin(), libraries.end(), loads)) {
    return fmt::format("Its driver's library does not load ({}). Reinstall {}", dlerror(), vendor.packages);
  }
  std::vector<fs::path> nodes;
  if (vendor.name == "NVIDIA") nodes.emplace_back("dev/nvidiactl");
  if (mentions_any(libraries[0], {"amdocl"})) nodes.emplace_back("dev/kfd");
  for (const fs::path& node : entries(card / "drm")) {
    if (vendor.name != "NVIDIA" && node.filename().string().starts_with("renderD"))
      nodes.push_back("dev/dri" / node.filename());
  }
  for (const fs::path& node : nodes) {
    if (access((root / node).c_str(), R_OK | W_OK) == 0) continue;
    if (errno == ENOENT) {
      return fmt::format("/{} is missing. Load the kernel driver or, in a container, pass the device in",
                         node.string());
    }
    return fmt::format(
        "You have no permission on /{}. Join its group, usually with `sudo usermod -aG render,video "
        "$USER`, and log in again",
        node.string());
  }
  return "Its driver loads but lists no GPU: the kernel driver may not be loaded, or may not match it. Try " +
         vendor.packages;
}

}  // namespace

std::vector<std::string> missing_gpu_hints(const std::vector<std::string>& shown_vendors,
                                           const fs::path& root) {
  std::vector<std::string> hints;
  for (const Vendor& vendor : vendors()) {
    const auto is_shown = [&](const std::string& shown) { return mentions_any(shown, vendor.device_words); };
    if (std::any_of(shown_vendors.begin(), shown_vendors.end(), is_shown)) continue;
    for (const fs::path& card : entries(root / "sys/bus/pci/devices")) {
      // Class 03 is a display controller, with or without outputs.
      if (!value_in(card / "class").starts_with("0x03") || value_in(card / "vendor") != vendor.pci_id)
        continue;
      hints.push_back(
          printable(fmt::format("An {} GPU is at PCI {}, but OpenCL does not show it. {}.", vendor.name,
                                card.filename().string(), likely_cause(vendor, card, root))));
      break;
    }
  }
  return hints;
}

}  // namespace clsweep
