#include "model/workload.hpp"

#include <fmt/format.h>

#include <bit>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace clsweep {

uint64_t Request::threads() const {
  const auto named = spec.params.find("threads");
  if (device.kind != Kind::openmp) return 1;
  return named == spec.params.end() ? device.compute_units : to_unsigned(named->second).value_or(1);
}

std::vector<Variant> Workload::variants() const {
  if (!forms) return {Variant::plain};
  if (!has_plain_form) return {Variant::tuned};
  return {Variant::plain, Variant::tuned};
}

bool Workload::runs_on(const DeviceInfo& device, const Params& params) const {
  return !offered || offered(device, params);
}

SizeRange Workload::sizes_on(const DeviceInfo& device, Type type, const Params& params) const {
  return sizes ? sizes(device, type, params) : memory_sizes(device, type, accesses);
}

bool Workload::has_work_groups(const DeviceInfo& device) const {
  return device.is_host() ? groups == Groups::always : groups != Groups::none;
}

bool Workload::needs_shape(const DeviceInfo& device) const {
  return has_work_groups(device) && groups != Groups::any;
}

const Workload& find_workload(const Workloads& workloads, std::string_view name) {
  std::string choices;
  for (const Workload& workload : workloads) {
    if (workload.name == name) return workload;
    choices += (choices.empty() ? "" : ", ") + workload.name;
  }
  throw UsageError(fmt::format("there is no workload '{}'; choose from {}", name, choices));
}

uint64_t bytes_to_fill(const DeviceInfo& gpu) {
  return std::bit_ceil(std::clamp(gpu.compute_units * 7 * MiB, 128 * MiB, GiB));
}

SizeRange memory_sizes(const DeviceInfo& device, Type type, uint64_t arrays) {
  const uint64_t needed =
      std::max(ceil_div(memory_from_caches * device.planned_cache_bytes(), arrays), 16 * MiB);
  uint64_t least = std::bit_ceil(needed);
  // Past a huge cache, the next power of two would cost the run many seconds.
  if (needed > 256 * MiB) least = ceil_div(needed, least / 8) * (least / 8);
  const uint64_t peak = device.is_cpu() ? least : std::max(least, bytes_to_fill(device));

  const auto room_in = [&](uint64_t memory_bytes) {
    return std::min(memory_bytes / arrays, device.max_alloc_bytes - 4 * KiB);
  };
  const uint64_t room = room_in(device.memory_bytes / 3);
  // A small GPU gives more of its memory where that is what it takes to get past its cache.
  const uint64_t barely = ceil_div(needed, 4 * MiB) * 4 * MiB;
  const bool stretches = !device.is_cpu() && barely <= room_in(device.memory_bytes / 3 * 2);
  const auto elements = [&](uint64_t bytes) {
    while (bytes > KiB && bytes > room) bytes /= 2;
    return (stretches && bytes < needed ? barely : bytes) / size_of(type);
  };
  return {elements(least), elements(peak),
          std::max({elements(least), elements(peak), std::bit_floor(room) / size_of(type)})};
}

// One core can then still do, in a fraction of a second, what fills sixteen.
SizeRange arithmetic_sizes(uint64_t peak) { return {peak, peak, 16 * peak}; }

Extent default_shape(const DeviceInfo& device, size_t dimensions) {
  uint64_t count = 256;
  while (count > 1 && !device.admits(reshaped({count}, dimensions))) count /= 2;
  return reshaped({count}, dimensions);
}

}  // namespace clsweep
