#include "model/device.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace clsweep {

uint64_t DeviceInfo::planned_cache_bytes() const {
  return is_cpu() ? cache_bytes : std::max(driver_cache_bytes, assumed_gpu_cache_bytes);
}

bool DeviceInfo::looks_like(const DeviceInfo& other) const {
  const auto traits = [](const DeviceInfo& d) {
    return std::tuple(d.kind, d.name, d.board_name, d.vendor, d.driver, d.version, d.pci_address,
                      d.compute_units, d.platform.value_or(Platform{}).name);
  };
  return traits(*this) == traits(other) && (!uuid || !other.uuid || uuid == other.uuid);
}

bool DeviceInfo::matches(const std::string& item) const {
  if (item == "all") return true;
  if (item == "cpu") return kind == Kind::cpu_opencl;
  if (const auto named = from_name<Kind>(item)) return kind == *named;
  const auto in = [&](const std::string& text) { return lower(text).find(item) != std::string::npos; };
  return item == id || in(name) || in(shown_name());
}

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
    const auto names_it = [&](const std::string& item) { return device.matches(item); };
    if (items.empty() || std::any_of(items.begin(), items.end(), names_it)) chosen.push_back(device);
  }
  const auto mistake = std::find_if(items.begin(), items.end(), [&](const std::string& item) {
    const auto named = [&](const DeviceInfo& device) { return device.matches(item); };
    return chosen.empty() || (!is_kind(item) && std::none_of(chosen.begin(), chosen.end(), named));
  });
  if (mistake != items.end()) {
    std::string choices;
    for (const DeviceInfo& device : devices)
      choices += fmt::format("{} ({}), ", device.id, device.shown_name());
    throw UsageError(fmt::format(
        "no device matches '{}'; choose from {}or use gpu, cpu, all or part of a name", *mistake, choices));
  }
  const auto rank = [](const DeviceInfo& device) {
    return std::pair(device.unusable.has_value(), device.kind);
  };
  std::stable_sort(chosen.begin(), chosen.end(),
                   [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return chosen;
}

}  // namespace clsweep
