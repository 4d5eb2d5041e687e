#include "model/workload.hpp"

#include <fmt/format.h>

#include <bit>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace clsweep {

std::string Form::name() const {
  if (!tuned) return "plain";
  std::string text = "tuned";
  if (width > 1) text += fmt::format(", width {}", width);
  if (items > 1) text += fmt::format(", {} vectors at a time", items);
  if (streaming) text += ", streaming stores";
  return balanced ? text + ", dynamic schedule" : text;
}

uint64_t Request::threads() const {
  const auto named = spec.params.find("threads");
  if (device.kind != Kind::openmp) return 1;
  return named == spec.params.end() ? device.compute_units : to_unsigned(named->second).value_or(1);
}

std::vector<Variant> Workload::variants() const {
  if (!forms) return {Variant::plain};
  return {Variant::plain, Variant::tuned};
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

uint64_t memory_sized(const DeviceInfo& device, Type type, uint64_t arrays) {
  // GPU drivers misreport their caches, and the plan may not rest on a measurement. A GPU's speed and
  // cache both grow with its compute units.
  const uint64_t least = device.is_cpu() ? std::max(ceil_div(4 * device.cache_bytes, arrays), 16 * MiB)
                                         : std::clamp(device.compute_units * 7 * MiB, 128 * MiB, GiB);
  uint64_t bytes = std::bit_ceil(least);
  // Past a huge CPU cache, the next power of two would cost the run many seconds.
  if (device.is_cpu() && least > 256 * MiB) bytes = ceil_div(least, bytes / 8) * (bytes / 8);
  while (bytes > KiB &&
         (bytes * arrays > device.memory_bytes / 3 || bytes + 4 * KiB > device.max_alloc_bytes)) {
    bytes /= 2;
  }
  return bytes / size_of(type);
}

Extent default_shape(const DeviceInfo& device, size_t dimensions) {
  uint64_t count = 256;
  while (count > 1 && !device.admits(reshaped({count}, dimensions))) count /= 2;
  return reshaped({count}, dimensions);
}

}  // namespace clsweep
