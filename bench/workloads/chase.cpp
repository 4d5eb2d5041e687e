#include "reference/chase.hpp"

#include <future>

#include "workloads/common/hierarchy.hpp"

namespace clsweep {
namespace {

using reference::Chain;
using reference::Walk;

// Where the walk is after one launch, and after two. It is worked out at the first check.
std::shared_future<std::array<Walk, 2>> walks_of(const Chain& chain, uint64_t steps) {
  return std::async(std::launch::deferred, [=] {
    const auto next = [&](uint32_t at) { return chain.next(at); };
    const Walk first = reference::walk(0, steps, next);
    return std::array{first, reference::walk(first.at, steps, next)};
  });
}

HostLoop host_walk(uint64_t steps) {
  const auto body = [steps](std::span<void* const> arrays, uint64_t /*begin*/, uint64_t /*end*/) {
    const auto* chain = static_cast<const uint32_t*>(arrays[0]);
    uint32_t& place = *static_cast<uint32_t*>(arrays[1]);
    const Walk done = reference::walk(place, steps, [chain](uint32_t at) { return chain[at]; });
    place = done.at;
    *static_cast<uint32_t*>(arrays[2]) = done.sum;
  };
  return {.body = body, .items = 1};
}

Step primer_of(const Job& job, const Request& request, uint64_t lines, uint64_t line_words) {
  if (request.device.is_host()) {
    const auto body = [line_words](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
      const auto* chain = static_cast<const volatile uint32_t*>(arrays[0]);
      for (uint64_t line = begin; line < end; ++line)
        [[maybe_unused]] const uint32_t word = chain[line * line_words];
    };
    return HostLoop{.body = body, .items = lines};
  }
  Kernel kernel = *job.kernels().front();
  kernel.name += "_primer";
  if (!request.device.is_cpu()) kernel.global = kernel.local = default_shape(request.device, 1);
  return kernel;
}

Job chase_job(const Workload& workload, const Request& request) {
  const uint32_t line_words = request.device.is_cpu() ? 16 : 32;
  const uint64_t words = words_in_lines(request, line_words);
  const auto lines = static_cast<uint32_t>(words / line_words);
  const uint64_t steps = request.form.steps;
  const Chain chain(lines, line_words, request.seed);

  const auto walks = walks_of(chain, steps);
  const auto output = [&](std::string name, uint32_t Walk::*part) {
    // A device's last check follows two launches.
    std::vector<Generator> answers;
    for (size_t launch = 0; launch < (request.device.is_host() ? 1U : 2U); ++launch)
      answers.push_back(words_of([=](uint64_t /*i*/) { return walks.get()[launch].*part; }));
    return output_array(std::move(name), Type::u32, 1, std::move(answers));
  };
  Array place = output("place", &Walk::at);
  place.access = Access::read_write;
  place.initial = words_of([](uint64_t /*i*/) { return 0U; });
  const Generator contents = [chain](void* out, uint64_t first, uint64_t count) {
    for (uint64_t k = 0; k < count; ++k) static_cast<uint32_t*>(out)[k] = chain.word(first + k);
  };

  Job job = begin_job(workload, request, host_walk(steps));
  if (auto* kernel = std::get_if<Kernel>(&job.steps.front())) kernel->global = kernel->local = {1};
  job.arguments = {input_array("chain", Type::u32, words, contents),
                   place,
                   output("sum", &Walk::sum),
                   Scalar::of(static_cast<uint32_t>(steps)),
                   Scalar::of(lines),
                   Scalar::of(line_words)};
  job.bytes = 0;
  job.working_set = 4 * words;
  // One pass through a large cache takes many launches. Past the cache, a line is gone before its next visit.
  if (4 * words <= request.device.cache_bytes) job.primer = primer_of(job, request, lines, line_words);
  job.conclude = [loads = steps * reference::loads_per_step] {
    return Findings{.metrics = {{"loads", static_cast<double>(loads)}}};
  };
  return job;
}

// Half steps where caches end: many hold 48 KiB or 1.25 MiB.
std::vector<uint64_t> chase_sizes(const DeviceInfo& device, Type type, Variant variant) {
  std::vector<uint64_t> sizes = doubling_sizes(device, type, variant);
  const uint64_t last = std::min(sizes.back(), 64 * MiB / size_of(type));
  for (uint64_t size = 24 * KiB / size_of(type); size < last; size *= 2) sizes.push_back(size);
  return sizes;
}

}  // namespace

Workload declare_chase() {
  return {.name = "chase",
          .group = Group::hierarchy,
          .summary = "the latency of a load, by working set: each gives the address of the next",
          .role = Role::load_latency,
          .coverage = {.rank = 55},
          .types = {Type::i32},
          .groups = Groups::none,
          .accesses = 1,
          .steps = 256 * KiB,
          .longest_launch_seconds = hierarchy_launch_seconds,
          .sizes = one_array_in_memory,
          .curve = chase_sizes,
          // A chain is one thread's work.
          .offered = [](const DeviceInfo& device,
                        const Params& /*params*/) { return device.kind != Kind::openmp; },
          .job = chase_job};
}

}  // namespace clsweep
