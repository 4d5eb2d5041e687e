#include "workloads/common/tallied.hpp"

#include <fmt/format.h>

#include <memory>

#include "model/contents.hpp"
#include "workloads/common/building.hpp"
#include "workloads/common/kernel_source.hpp"

namespace clsweep {
namespace {

using reference::Pattern;
using reference::Tally;

Array tally_array() {
  Array tally = input_array("tally", Type::u32, sizeof(Tally) / 4,
                            generator_of([](uint64_t /*i*/) { return uint32_t{0}; }));
  tally.access = Access::read_write;
  return tally;
}

// One step over `words` words: the kernel, which takes them `width` at a time, or on a host the loop.
TalliedJob job_over(const DeviceInfo& device, uint64_t words, const char* kernel, uint64_t width,
                    HostLoop loop) {
  if (device.is_host()) {
    loop.items = words;
    return {{.steps = {std::move(loop)}}, static_cast<uint32_t>(words)};
  }
  static const std::string source = kernel_source({.kernel_file = "health"});
  const uint64_t items = device.is_cpu() ? 16 : 4;
  const uint64_t witnesses = ceil_div(words, width * items * reference::items_per_witness);
  return {{.steps = {Kernel{.source = source,
                            .name = kernel,
                            .build_options = fmt::format("-DT=uint -DWIDTH={} -DITEMS={}{}", width, items,
                                                         device.is_cpu() ? " -DCONTIGUOUS" : ""),
                            .global = {witnesses * reference::items_per_witness}}}},
          static_cast<uint32_t>(witnesses)};
}

TalliedJob pattern_job(const DeviceInfo& device, const char* kernel, std::vector<Argument> arrays,
                       const Pattern& pattern, HostBody body) {
  TalliedJob made = job_over(device, std::get<Array>(arrays.back()).length, kernel, device.is_cpu() ? 16 : 4,
                             {.body = std::move(body), .grain = KiB, .threads = device.compute_units});
  made.job.arguments = std::move(arrays);
  for (const uint32_t value :
       {static_cast<uint32_t>(pattern.kind), pattern.first, pattern.key, pattern.inverse})
    made.job.arguments.emplace_back(Scalar::of(value));
  return made;
}

}  // namespace

Job pattern_writer(const DeviceInfo& device, const Array& memory, const Pattern& pattern) {
  const auto write = [pattern](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
    pattern.with_words([&](auto word) {
      reference::generate(static_cast<uint32_t*>(arrays[0]) + begin, begin, end - begin,
                          [word](uint64_t i) { return word(static_cast<uint32_t>(i)); });
    });
  };
  return pattern_job(device, "write_pattern", {memory}, pattern, write).job;
}

TalliedJob pattern_reader(const DeviceInfo& device, const Array& memory, const Pattern& pattern) {
  const auto read = [pattern](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
    pattern.with_words([&](auto word) {
      reference::tally_words(*static_cast<Tally*>(arrays[0]), static_cast<const uint32_t*>(arrays[1]), begin,
                             end, word);
    });
  };
  return pattern_job(device, "read_pattern", {tally_array(), memory}, pattern, read);
}

TalliedJob output_comparer(const DeviceInfo& device, uint64_t threads, const Array& output,
                           std::vector<std::byte> right) {
  constexpr uint32_t poison_word = poison_pattern * 0x10001U;
  const auto compare = [](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
    auto* out = static_cast<uint32_t*>(arrays[1]);
    reference::tally_words(
        *static_cast<Tally*>(arrays[0]), out, begin, end,
        [words = static_cast<const uint32_t*>(arrays[2])](uint32_t i) { return words[i]; });
    std::fill(out + begin, out + end, uint32_t{poison_word});
  };
  const uint64_t words = right.size() / 4;
  const Generator contents = [bytes = std::make_shared<std::vector<std::byte>>(std::move(right))](
                                 void* out, uint64_t first, uint64_t count) {
    std::memcpy(out, bytes->data() + 4 * first, 4 * count);
  };
  TalliedJob made = job_over(device, words, "probe_compare", 1, {.body = compare, .threads = threads});
  made.job.arguments = {tally_array(), output, input_array("right", Type::u32, words, contents),
                        Scalar::of(poison_word), Scalar::of(static_cast<uint32_t>(words))};
  return made;
}

}  // namespace clsweep
