#include "model/job.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

void require_bytes(std::string_view need, uint64_t bytes, std::string_view limit_name, uint64_t limit) {
  if (bytes <= limit) return;
  throw TooLarge(fmt::format("{} {} ({} bytes), but {} is {} ({} bytes).", need, bytes_text(bytes), bytes,
                             limit_name, bytes_text(limit), limit));
}

void require_image(const Array& array, const DeviceInfo& device) {
  const Extent& most = device.max_image_size;
  if (most.empty()) throw Unsupported("The device has no images.");
  const Extent& shape = array.image->size;
  // The backend knows the limits in 3D.
  if (shape.size() == 3 || (shape[0] <= most[0] && shape[1] <= most[1])) return;
  throw TooLarge(fmt::format("An image of {} pixels does not fit in the device's limit of {}.",
                             extent_text(shape), extent_text(most)));
}

}  // namespace

const Copy* Job::copy_of(const Array& array) const {
  for (const Copy* copy : all_of_type<Copy>(steps)) {
    if (copy->array == array.name) return copy;
  }
  return nullptr;
}

uint64_t Job::working_set_bytes() const {
  if (working_set) return *working_set;
  uint64_t total = 0;
  for (const Array* array : arrays()) total += array->data_bytes();
  return total;
}

Footprint footprint_of(const Job& job, const DeviceInfo& device, bool cold) {
  // Twice the cache, which a device rounds up to a power of two.
  Footprint footprint{.host_bytes = cold && device.is_cpu() ? 4 * device.cache_bytes : 0};
  for (const Array* array : job.arrays()) {
    const uint64_t on_device = array->total_bytes() + (array->rewound ? array->period_bytes() : 0);
    footprint.device_bytes += on_device;
    if (device.uses_host_memory()) footprint.host_bytes += on_device;
    if (job.copy_of(*array) != nullptr) footprint.host_bytes += array->total_bytes();
    // Its stored answer, which may lie in memory, and the copy that is judged.
    if (array->judge) footprint.host_bytes += (device.unified_memory ? 1 : 2) * array->total_bytes();
  }
  return footprint;
}

void require_fit(const Job& job, const DeviceInfo& device, uint64_t free_host_bytes, bool cold) {
  for (const Kernel* kernel : job.kernels()) {
    if (device.admits(kernel->local)) continue;
    throw Unsupported(fmt::format("The local size {} is above the device's limit of {} work-items ({}).",
                                  extent_text(kernel->local), device.max_work_group_size,
                                  extent_text(device.max_work_item_sizes)));
  }

  for (const Array* array : job.arrays()) {
    if (array->image) require_image(*array, device);
  }

  const auto [device_bytes, host_bytes] = footprint_of(job, device, cold);
  require_bytes("The arrays need", device_bytes, "the device's memory", device.memory_bytes);
  for (const Array* array : job.arrays()) {
    const std::string need = fmt::format("The array {} needs", array->name);
    require_bytes(need, array->total_bytes(), "the device's limit for one buffer", device.max_alloc_bytes);
    if (array->access == Access::constant) {
      require_bytes(need, array->total_bytes(), "the device's constant memory", device.constant_memory_bytes);
    }
  }
  uint64_t local_bytes = 0;
  for (const LocalMemory* local : all_of_type<LocalMemory>(job.arguments)) local_bytes += local->bytes;
  if (!device.is_host()) {
    require_bytes("A work-group needs", local_bytes, "the device's local memory", device.local_memory_bytes);
  }
  require_bytes("The case needs", host_bytes, "the limit set by the host's free memory", free_host_bytes);
}

}  // namespace clsweep
