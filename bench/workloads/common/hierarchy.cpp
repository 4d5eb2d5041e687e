#include "workloads/common/hierarchy.hpp"

#include <fmt/format.h>

namespace clsweep {

uint64_t words_in_lines(const Request& request, uint64_t line_words) {
  if (request.count() > uint64_t{1} << 32)
    throw Unsupported("Its indices have 32 bits, so its array can have at most 4G elements.");
  return std::max<uint64_t>(std::min<uint64_t>(request.count(), UINT32_MAX) / line_words, 1) * line_words;
}

uint64_t slow_work_items(const Request& request) {
  const uint64_t most = request.device.is_cpu() ? 4 * MiB : 64 * MiB;
  if (request.count() > most) {
    throw Unsupported(fmt::format(
        "Its size is the number of work-items. So that launches stay short, this device gets at most {}.",
        short_extent_text({most})));
  }
  return request.count();
}

Array random_words(std::string name, uint64_t length, uint64_t seed) {
  return input_array(
      std::move(name), Type::u32, length,
      generator_of([random = reference::Random(seed, 0)](uint64_t i) { return random.bits(i); }));
}

Generator words_of(std::function<uint32_t(uint64_t)> element) {
  return [element = std::move(element)](void* out, uint64_t first, uint64_t count) {
    for (uint64_t k = 0; k < count; ++k) static_cast<uint32_t*>(out)[k] = element(first + k);
  };
}

SizeRange one_array_in_memory(const DeviceInfo& device, Type type, const Params& /*params*/) {
  return memory_sizes(device, type, 1);
}

std::vector<uint64_t> doubling_sizes(const DeviceInfo& device, Type type, Variant /*variant*/) {
  const uint64_t last = memory_sizes(device, type, 1).peak;
  std::vector<uint64_t> sizes;
  for (uint64_t size = 4 * KiB / size_of(type); size < last / 4 * 3; size *= 2) sizes.push_back(size);
  sizes.push_back(last);
  return sizes;
}

void launch_groups(Job& job, const Request& request, uint64_t groups) {
  if (auto* kernel = std::get_if<Kernel>(&job.steps.front()))
    kernel->global = {groups * count_of(request.form.local)};
}

}  // namespace clsweep
