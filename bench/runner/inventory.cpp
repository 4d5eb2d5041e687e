#include "runner/inventory.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/driver_hints.hpp"
#include "platform/pauses.hpp"
#include "platform/remedies.hpp"
#include "platform/topology.hpp"
#include "runner/worker_link.hpp"

namespace clsweep {
namespace {

std::string platform_place(const DeviceInfo& device) { return device.id.substr(0, device.id.find('.')); }

// Records what a worker needs to find each device again. A UUID names one card in the world, and results get
// published, so it stays only where it is needed.
void tell_apart(std::vector<DeviceInfo>& devices) {
  const std::vector<DeviceInfo> all = devices;
  for (DeviceInfo& device : devices) {
    const auto uuid = std::exchange(device.uuid, std::nullopt);
    const auto alike = [&](const DeviceInfo& other) { return other.looks_like(device); };
    if (std::count_if(all.begin(), all.end(), alike) == 1) continue;
    device.uuid = uuid;
    for (const DeviceInfo& other : all) {
      if (alike(other)) device.lookalikes.push_back(other.id);
    }
    if (device.lookalikes.size() == 1) device.lookalikes.clear();
  }
}

void add_device(DeviceInfo device, const DeviceInfo& host, Inventory& inventory) {
  // One card under two copies of its driver. Within a platform, devices at one address are parts of a card.
  // Cards without a PCI address cannot be told from their twins.
  const auto is_same = [&](const DeviceInfo& known) {
    return platform_place(known) != platform_place(device) && device.pci_address &&
           known.pci_address == device.pci_address && known.name == device.name &&
           known.driver == device.driver && (!known.uuid || !device.uuid || known.uuid == device.uuid);
  };
  if (std::any_of(inventory.devices.begin(), inventory.devices.end(), is_same)) return;
  if (device.is_cpu()) {
    device.caches = host.caches;
    device.cache_bytes = host.cache_bytes;
    device.cache_source = host.cache_source;
  }
  inventory.devices.push_back(std::move(device));
}

std::vector<DeviceInfo> discover(double patience_seconds, double budget_seconds, Inventory& inventory) {
  std::vector<DeviceInfo> found;
  const RunningWatch watch;
  for (Order order{.task = Task::discover};;) {
    std::string place;
    const double left = std::ceil(10 * (budget_seconds - watch.seconds())) / 10;
    const auto loss = run_worker(order, std::clamp(left, 0.5, patience_seconds), [&](const Message& message) {
      place = message.place.value_or(place);
      if (message.platform) inventory.platforms[place] = *message.platform;
      if (message.device) {
        found.push_back(*message.device);
        order.known.push_back(place);
      }
    });
    if (!loss) return found;
    inventory.problems.push_back(without_paths(fmt::format("The worker that looked for {} {} ({}).",
                                                           place.empty() ? "OpenCL platforms" : place,
                                                           loss->what, name_of(status_of(loss->cause)))));
    if (place.empty() || inventory.problems.size() == 16) return found;
    order.known.push_back(place);
  }
}

void add_driver_hints(Inventory& inventory) {
  const bool empty = inventory.devices.empty() && inventory.problems.empty();
  std::vector<std::string>& hints = inventory.hints;
  if (empty && inventory.platforms.empty()) {
    hints.push_back(fmt::format("No OpenCL device was found, so only the hosts can be measured. {}",
                                remedies::opencl_driver));
  }
  for (const auto& [place, platform] : inventory.platforms) {
    const auto is_here = [&place = place](const DeviceInfo& device) {
      return platform_place(device) == place;
    };
    const bool offers = std::any_of(inventory.devices.begin(), inventory.devices.end(), is_here);
    // A driver without its hardware is common beside one that works, and no news.
    const auto fault = driver_setup_fault(platform.name);
    if (offers && fault) {
      hints.push_back(fmt::format("The driver {} may fail to build kernels. {}", platform.name, *fault));
    } else if (!offers && (fault || empty)) {
      hints.push_back(fmt::format("The installed driver {} offers no device. {}", platform.name,
                                  fault.value_or(why_no_device(platform.name))));
    }
  }
}

}  // namespace

Inventory take_inventory(double timeout_seconds, const std::vector<std::string>& wanted,
                         std::optional<double> budget_seconds) {
  Inventory inventory;
  const std::vector<DeviceInfo> hosts = host_devices();
  const auto is_host = [](const std::string& item) { return item == "serial" || item == "openmp"; };
  if (wanted.empty() || !std::all_of(wanted.begin(), wanted.end(), is_host)) {
    auto found = discover(std::clamp(timeout_seconds, 5.0, 30.0), budget_seconds.value_or(1e9), inventory);
    tell_apart(found);
    for (const DeviceInfo& device : found) add_device(device, hosts[0], inventory);
    add_driver_hints(inventory);
  }
  inventory.devices.insert(inventory.devices.end(), hosts.begin(), hosts.end());
  return inventory;
}

void add_gpu_hints(Inventory& inventory) {
  Order order{.task = Task::diagnose};
  for (const DeviceInfo& device : inventory.devices) {
    if (device.kind == Kind::gpu) order.known.push_back(device.vendor);
  }
  run_worker(order, 5, [&](const Message& message) {
    inventory.hints.insert(inventory.hints.end(), message.hints.begin(), message.hints.end());
  });
}

std::vector<DeviceInfo> choose_devices(const Inventory& inventory, const std::vector<std::string>& items) {
  try {
    return select_devices(inventory.devices, items);
  } catch (const UsageError& error) {
    if (inventory.problems.empty()) {
      std::string text = error.what();
      for (const std::string& hint : inventory.hints) text += "\n" + hint;
      throw UsageError(text);
    }
    std::vector<std::string> matching = items;
    std::erase_if(matching, [&](const std::string& item) {
      return std::none_of(inventory.devices.begin(), inventory.devices.end(),
                          [&](const auto& device) { return device.matches(item); });
    });
    return matching.empty() ? std::vector<DeviceInfo>{} : select_devices(inventory.devices, matching);
  }
}

}  // namespace clsweep
