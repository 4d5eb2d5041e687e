#include "backends/opencl/finding.hpp"

#include <fmt/format.h>

#include <set>

#include "backends/opencl/description.hpp"

namespace clsweep::opencl {
namespace {

// The devices that look like the wanted one, among those at `ids` or, without any, among all.
std::vector<cl::Device> devices_like(const DeviceInfo& wanted, const std::vector<std::string>& ids) {
  const auto asked_for = [&](const std::string& prefix) {
    return ids.empty() ||
           std::any_of(ids.begin(), ids.end(), [&](auto& id) { return (id + ".").starts_with(prefix); });
  };
  std::vector<cl::Device> found;
  std::set<const void*> seen;
  const std::vector<cl::Platform> platforms = all_platforms();
  for (size_t p = 0; p < platforms.size(); ++p) {
    if (!asked_for(fmt::format("cl{}.", p))) continue;
    const Platform platform = describe_platform(platforms[p]);
    if (platform.name != wanted.platform.value_or(Platform{}).name) continue;
    const std::vector<cl::Device> devices = devices_of(platforms[p]);
    for (size_t d = 0; d < devices.size(); ++d) {
      if (!asked_for(fmt::format("cl{}.{}.", p, d)) || !seen.insert(devices[d]()).second) continue;
      try {
        if (describe_device(devices[d], wanted.id, platform).looks_like(wanted)) found.push_back(devices[d]);
      } catch (const cl::Error&) {
        continue;  // a device that has failed must not hide those after it
      }
    }
  }
  return found;
}

}  // namespace

cl::Device find_device(const DeviceInfo& wanted) {
  const std::vector<std::string> ids =
      contains(wanted.lookalikes, wanted.id) ? wanted.lookalikes : std::vector{wanted.id};
  // The old places first, since any other device may be one that crashes when it is asked.
  std::vector<cl::Device> found = devices_like(wanted, ids);
  if (found.size() != ids.size()) found = devices_like(wanted, {});
  if (found.size() == ids.size())
    return found[static_cast<size_t>(std::find(ids.begin(), ids.end(), wanted.id) - ids.begin())];

  const std::string name = fmt::format("{} ({})", wanted.id, wanted.shown_name());
  if (found.empty()) throw DriverFailure(fmt::format("The driver no longer lists {}.", name));
  throw DriverFailure(
      fmt::format("The number of devices like {} has changed from {} to {}, and no PCI address or UUID tells "
                  "which is which.",
                  name, ids.size(), found.size()));
}

}  // namespace clsweep::opencl
