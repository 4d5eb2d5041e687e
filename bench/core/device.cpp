#include "core/device.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace clsweep {
namespace {

bool matches(const DeviceInfo& device, const std::string& item) {
  if (item == "all") return true;
  if (item == "cpu") return device.kind == Kind::cpu_opencl;
  if (const auto kind = from_name<Kind>(item)) return device.kind == *kind;
  const auto in = [&](const std::string& name) { return lower(name).find(item) != std::string::npos; };
  return item == device.id || in(device.name) || in(device.shown_name());
}

}  // namespace

bool DeviceInfo::admits(const Extent& local) const {
  if (is_host()) return true;
  for (size_t d = 0; d < local.size(); ++d) {
    if (local[d] > (d < max_work_item_sizes.size() ? max_work_item_sizes[d] : 1)) return false;
  }
  return count_of(local) <= max_work_group_size;
}

std::vector<DeviceInfo> select_devices(const std::vector<DeviceInfo>& devices,
                                       const std::vector<std::string>& items) {
  // `gpu,cpu` means "whichever of them is here"; a name or an id that matches nothing is a mistake.
  const auto is_kind = [](const std::string& item) { return item == "cpu" || from_name<Kind>(item); };
  std::vector<DeviceInfo> chosen;
  for (const DeviceInfo& device : devices) {
    const auto names_it = [&](const std::string& item) { return matches(device, item); };
    if (items.empty() || std::any_of(items.begin(), items.end(), names_it)) chosen.push_back(device);
  }
  const auto mistake = std::find_if(items.begin(), items.end(), [&](const std::string& item) {
    const auto named = [&](const DeviceInfo& device) { return matches(device, item); };
    return chosen.empty() || (!is_kind(item) && std::none_of(chosen.begin(), chosen.end(), named));
  });
  if (mistake != items.end()) {
    std::string choices;
    for (const DeviceInfo& device : devices)
      choices += fmt::format("{} ({}), ", device.id, device.shown_name());
    throw UsageError(fmt::format(
        "no device matches '{}'; choose from {}or use gpu, cpu, all or part of a name", *mistake, choices));
  }
  std::stable_sort(chosen.begin(), chosen.end(),
                   [](const auto& a, const auto& b) { return a.kind < b.kind; });
  return chosen;
}

}  // namespace clsweep
