#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/text.hpp"
#include "platform/driver_hints.hpp"
#include "platform/gpu_hints.hpp"
#include "platform/remedies.hpp"
#include "platform/windows/native.hpp"

namespace clsweep {
namespace {

struct Maker {
  const char* name;
  const char* pci_id;
  const char* opencl_vendor;  // a part of CL_DEVICE_VENDOR
};

bool has_display_adapter(const Maker& maker) {
  DISPLAY_DEVICEA adapter{.cb = sizeof adapter};
  for (DWORD number = 0; EnumDisplayDevicesA(nullptr, number, &adapter, 0) != 0; ++number) {
    if (std::string_view(adapter.DeviceID).starts_with(maker.pci_id)) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> missing_gpu_hints(const std::vector<std::string>& shown_vendors,
                                           const std::filesystem::path& /*root*/) {
  constexpr std::array makers = {Maker{"NVIDIA", "PCI\\VEN_10DE", "nvidia"},
                                 Maker{"AMD", "PCI\\VEN_1002", "advanced micro"},
                                 Maker{"Intel", "PCI\\VEN_8086", "intel"}};
  std::vector<std::string> hints;
  for (const Maker& maker : makers) {
    const auto is_its = [&](const std::string& shown) {
      return lower(shown).find(maker.opencl_vendor) != std::string::npos;
    };
    if (std::any_of(shown_vendors.begin(), shown_vendors.end(), is_its) || !has_display_adapter(maker))
      continue;
    hints.push_back(fmt::format(
        "Windows shows an {0} GPU, but OpenCL does not. Install the graphics driver from {0}'s own site.",
        maker.name));
  }
  return hints;
}

std::optional<std::string> driver_setup_fault(const std::string& /*platform_name*/) { return std::nullopt; }

std::string why_no_device(const std::string& /*platform_name*/) {
  return "Its hardware may be missing, or disabled in Device Manager.";
}

const char* const remedies::system_log = "the System log in Event Viewer";
const char* const remedies::pcie_viewer = "Device Manager's view by connection";
const char* const remedies::opencl_driver =
    "Install the graphics driver from your GPU's maker, which brings OpenCL. For the CPU there is Intel's "
    "CPU "
    "Runtime for OpenCL.";
const char* const remedies::no_oclgrind = "clsweep cannot start it on Windows.";
const char* const remedies::no_python =
    "Python 3.11 or newer, which is not on the PATH; get it from python.org, or run `winget install "
    "Python.Python.3.13`";

}  // namespace clsweep
