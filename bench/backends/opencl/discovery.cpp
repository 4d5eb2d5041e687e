#include "backends/opencl/discovery.hpp"

#include <fmt/format.h>

#include <set>

#include "backends/opencl/description.hpp"
#include "sensors/nvml.hpp"

namespace clsweep::opencl {
namespace {

void discover_all(const DiscoveryListener& listener) {
  // Two ICD files can name one driver, and a driver can list a device twice.
  std::set<const void*> seen;
  const std::vector<cl::Platform> platforms = all_platforms();
  for (size_t p = 0; p < platforms.size(); ++p) {
    const std::string place = fmt::format("cl{}", p);
    if (!seen.insert(platforms[p]()).second || !listener.enter(place)) continue;
    const Platform platform = describe_platform(platforms[p]);
    listener.platform(place, platform);
    const std::vector<cl::Device> devices = devices_of(platforms[p]);
    for (size_t d = 0; d < devices.size(); ++d) {
      const std::string id = fmt::format("{}.{}", place, d);
      if (!seen.insert(devices[d]()).second || !listener.enter(id)) continue;
      DeviceInfo info = describe_device(devices[d], id, platform);
      add_nvml_facts(info);
      listener.device(info);
    }
  }
}

}  // namespace

void discover(const DiscoveryListener& listener) {
  guarded([&] { discover_all(listener); });
}

}  // namespace clsweep::opencl
