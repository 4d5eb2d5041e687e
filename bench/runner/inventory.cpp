#include "runner/inventory.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "model/timing.hpp"
#include "platform/topology.hpp"
#include "runner/worker_link.hpp"

namespace clsweep {
namespace {

void add_device(DeviceInfo device, const DeviceInfo& host, Inventory& inventory) {
  // The same card under two handles. Cards without a PCI address cannot be told from their twins.
  const auto is_same = [&](const DeviceInfo& known) {
    return device.pci_address && known.pci_address == device.pci_address && known.name == device.name &&
           known.driver == device.driver;
  };
  if (std::any_of(inventory.devices.begin(), inventory.devices.end(), is_same)) return;
  if (device.is_cpu()) {
    device.caches = host.caches;
    device.cache_bytes = host.cache_bytes;
    device.cache_source = host.cache_source;
  }
  inventory.devices.push_back(std::move(device));
}

void discover(double patience_seconds, double budget_seconds, const DeviceInfo& host, Inventory& inventory) {
  const Stopwatch watch;
  for (Order order{.task = Task::discover};;) {
    std::string place;
    const double left = std::ceil(10 * (budget_seconds - watch.seconds())) / 10;
    const auto loss = run_worker(order, std::clamp(left, 0.5, patience_seconds), [&](const Message& message) {
      place = message.place.value_or(place);
      if (message.platform) inventory.platforms[place] = *message.platform;
      if (message.device) {
        add_device(*message.device, host, inventory);
        order.known.push_back(place);
      }
    });
    if (!loss) return;
    inventory.problems.push_back(without_paths(fmt::format("The worker that looked for {} {} ({}).",
                                                           place.empty() ? "OpenCL platforms" : place,
                                                           loss->what, name_of(status_of(loss->cause)))));
    if (place.empty() || inventory.problems.size() == 16) return;
    order.known.push_back(place);
  }
}

}  // namespace

Inventory take_inventory(double timeout_seconds, const std::vector<std::string>& wanted,
                         std::optional<double> budget_seconds) {
  Inventory inventory;
  const std::vector<DeviceInfo> hosts = host_devices();
  const auto is_host = [](const std::string& item) { return item == "serial" || item == "openmp"; };
  if (wanted.empty() || !std::all_of(wanted.begin(), wanted.end(), is_host)) {
    discover(std::clamp(timeout_seconds, 5.0, 30.0), budget_seconds.value_or(1e9), hosts[0], inventory);
    if (inventory.devices.empty() && inventory.problems.empty()) {
      inventory.hints.emplace_back(
          "No OpenCL device was found, so only the hosts can be measured. Install a driver: PoCL runs on any "
          "CPU "
          "(sudo apt install pocl-opencl-icd, or conda-forge's pocl); for a GPU, its vendor's OpenCL "
          "driver.");
    }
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
      throw UsageError(error.what() + (inventory.hints.empty() ? "" : "\n" + inventory.hints.front()));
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
