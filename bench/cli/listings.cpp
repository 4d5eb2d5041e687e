#include "cli/listings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/text_table.hpp"
#include "model/text.hpp"
#include "platform/wrapping.hpp"
#include "store/json.hpp"

namespace clsweep {
namespace {

template <Named E>
std::string names_text(const std::vector<E>& values) {
  std::string text;
  for (const E value : values) text += fmt::format("{}{}", text.empty() ? "" : ",", name_of(value));
  return text;
}

std::string device_text(const DeviceInfo& device) {
  std::string text = fmt::format("  {:7} {:11} {}\n", device.id, name_of(device.kind), device.shown_name());
  const auto line = [&](const std::string& words) { text += "          " + words + "\n"; };
  if (device.board_name) line("the driver calls it " + device.name);
  line(fmt::format("{}{}{}, {}{}", device.vendor, device.vendor.empty() ? "" : ", ", device.version,
                   device.is_host() ? "" : "driver ", device.driver));
  line(fmt::format("{} {}{} at {}, {} of memory{}", device.compute_units,
                   device.is_host() ? "usable core" : "compute unit", device.compute_units == 1 ? "" : "s",
                   device.clock_mhz > 0 ? fmt::format("{} MHz", device.clock_mhz) : "an unreported clock",
                   bytes_text(device.memory_bytes),
                   device.pci_address ? ", PCI " + *device.pci_address : ""));
  if (!device.is_host()) {
    line(fmt::format("work-groups up to {} ({}), buffers up to {}, fp64 {}, fp16 {}",
                     device.max_work_group_size, extent_text(device.max_work_item_sizes),
                     bytes_text(device.max_alloc_bytes), device.fp64 ? "yes" : "no",
                     device.fp16 ? "yes" : "not listed"));
  }
  if (!device.int64) line("no 64-bit integers");
  if (!device.rounds_toward_zero.empty())
    line("rounds toward zero in " + names_text(device.rounds_toward_zero));
  if (!device.flushes_subnormals.empty())
    line("may flush subnormals in " + names_text(device.flushes_subnormals));
  if (device.unusable) line(*device.unusable);
  std::vector<std::string> caches;
  caches.reserve(device.caches.size());
  for (const Cache& cache : device.caches)
    caches.push_back(fmt::format("L{} {}", cache.level, bytes_text(cache.bytes)));
  if (!caches.empty()) line(fmt::format("caches: {}", fmt::join(caches, ", ")));
  return text;
}

std::optional<uint64_t> bytes_per_element(const Workload& workload, Type type) {
  // The size of a probe does not say how often it goes over its arrays, nor in which type it keeps sums.
  if (workload.group == Group::hierarchy || workload.role == Role::matrix_units) return std::nullopt;
  // One array in 2D is a picture, whose pixels are i32 whatever the type of its arithmetic.
  const bool is_picture = workload.dimensions == 2 && workload.accesses == 1;
  return workload.accesses * size_of(is_picture ? Type::i32 : type);
}

}  // namespace

std::string devices_text(const Inventory& inventory) {
  std::string text;
  const auto devices_at = [&](const std::function<bool(const DeviceInfo&)>& here) {
    std::string found;
    for (const DeviceInfo& device : inventory.devices) found += here(device) ? device_text(device) : "";
    return found.empty() ? "  no device\n" : found;
  };
  for (const auto& [place, platform] : inventory.platforms) {
    text +=
        fmt::format("Platform {}: {} ({}), {}\n", place, platform.name, platform.vendor, platform.version);
    text += devices_at(
                [prefix = place + "."](const DeviceInfo& device) { return device.id.starts_with(prefix); }) +
            "\n";
  }
  text += "Hosts\n" + devices_at(&DeviceInfo::is_host);
  for (const std::string& problem : inventory.problems) text += "\nProblem: " + problem + "\n";
  for (const std::string& hint : inventory.hints) text += "\n" + hint + "\n";
  return wrap_long_lines(text);
}

std::string devices_json(const Inventory& inventory) {
  Json platforms = Json::array();
  for (const auto& [place, platform] : inventory.platforms) {
    platforms.push_back(encode(platform));
    platforms.back()["id"] = place;
  }
  return json_lines({{"platforms", platforms},
                     {"devices", encode(inventory.devices)},
                     {"problems", inventory.problems},
                     {"hints", inventory.hints}},
                    3);
}

std::string workloads_text(const Workloads& workloads) {
  // Bash's completion reads the first table's columns.
  TextTable choices({"workload", "group", "types", "variants"});
  TextTable work({"workload", ">bytes", ">ops", "what it does"});
  const auto count_text = [](std::optional<uint64_t> count) {
    return count ? std::to_string(*count) : "varies";
  };
  std::string parameters;
  for (const Workload& workload : workloads) {
    choices.add({workload.name, std::string(name_of(workload.group)), names_text(workload.types),
                 names_text(workload.variants())});
    work.add({workload.name, count_text(bytes_per_element(workload, workload.types[0])),
              count_text(workload.ops), workload.summary});
    for (const Axis& axis : workload.axes) {
      parameters += fmt::format("  {}: {}={}\n", workload.name, axis.name, fmt::join(axis.values, ","));
    }
  }
  return section("", choices) + section("", work) +
         "Bytes and operations are per element, in the first type.\nValues for --params:\n" +
         wrap_long_lines(parameters);
}

std::string workloads_json(const Workloads& workloads) {
  Json list = Json::array();
  for (const Workload& workload : workloads) {
    Json bytes = Json::object();
    for (const Type type : workload.types)
      bytes[std::string(name_of(type))] = bytes_per_element(workload, type).value_or(0);
    Json params = Json::object();
    for (const Axis& axis : workload.axes) params[axis.name] = axis.values;
    list.push_back({{"name", workload.name},
                    {"group", encode(workload.group)},
                    {"summary", workload.summary},
                    {"types", encode(workload.types)},
                    {"variants", encode(workload.variants())},
                    {"dimensions", workload.dimensions},
                    {"bytes_per_element", bytes},
                    {"ops_per_element", encode(workload.ops)},
                    {"params", params}});
  }
  return json_lines({{"workloads", list}}, 2);
}

}  // namespace clsweep
