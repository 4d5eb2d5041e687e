#include "model/job.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

void require_bytes(std::string_view need, uint64_t bytes, std::string_view limit_name, uint64_t limit) {
  if (bytes <= limit) return;
  throw Unsupported(fmt::format("{} {} ({} bytes), but {} is {} ({} bytes).", need, bytes_text(bytes), bytes,
                                limit_name, bytes_text(limit), limit));
}

}  // namespace

std::vector<const Array*> Job::arrays() const {
  std::vector<const Array*> found;
  for (const Argument& argument : arguments) {
    if (const auto* array = std::get_if<Array>(&argument)) found.push_back(array);
  }
  return found;
}

uint64_t Job::working_set_bytes() const {
  uint64_t total = 0;
  for (const Array* array : arrays()) total += array->data_bytes();
  return total;
}

void require_fit(const Job& job, const DeviceInfo& device, uint64_t free_host_bytes) {
  if (job.kernel && !device.admits(job.kernel->local)) {
    throw Unsupported(fmt::format("The local size {} is above the device's limit of {} work-items ({}).",
                                  extent_text(job.kernel->local), device.max_work_group_size,
                                  extent_text(device.max_work_item_sizes)));
  }
  uint64_t device_bytes = 0;
  uint64_t host_bytes = 0;
  for (const Array* array : job.arrays()) {
    const uint64_t on_device = array->total_bytes() * (array->rewound ? 2 : 1);
    device_bytes += on_device;
    if (device.is_cpu() || device.unified_memory) host_bytes += on_device;
    if (job.transfer) host_bytes += array->total_bytes();
    if (array->judge) host_bytes += 2 * array->total_bytes();
  }
  require_bytes("The arrays need", device_bytes, "the device's memory", device.memory_bytes);
  for (const Array* array : job.arrays()) {
    const std::string need = fmt::format("The array {} needs", array->name);
    require_bytes(need, array->total_bytes(), "the device's limit for one buffer", device.max_alloc_bytes);
    if (array->access == Access::constant) {
      require_bytes(need, array->total_bytes(), "the device's constant memory", device.constant_memory_bytes);
    }
  }
  uint64_t local_bytes = 0;
  for (const Argument& argument : job.arguments) {
    if (const auto* local = std::get_if<LocalMemory>(&argument)) local_bytes += local->bytes;
  }
  if (job.kernel) {
    require_bytes("A work-group needs", local_bytes, "the device's local memory", device.local_memory_bytes);
  }
  require_bytes("The case needs", host_bytes, "the limit set by the host's free memory", free_host_bytes);
}

}  // namespace clsweep
