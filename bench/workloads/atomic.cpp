#include "reference/atomic.hpp"

#include "workloads/common/hierarchy.hpp"

namespace clsweep {
namespace {

Job atomic_job(const Workload& workload, const Request& request) {
  const std::string& space = request.spec.params.at("space");
  const std::string& target = request.spec.params.at("target");
  const uint64_t n = slow_work_items(request);
  const uint64_t steps = request.form.steps;
  const uint64_t local = count_of(request.form.local);
  const reference::Counters counters{{request.seed, 0},
                                     n,
                                     target == "own"    ? 1
                                     : space == "local" ? local
                                                        : n};

  const auto after = [counters](uint64_t additions) {
    return words_of([=](uint64_t counter) { return counters.after(additions, counter); });
  };
  Array output = output_array("counters", Type::u32, ceil_div(n, counters.sharers), {after(steps)});
  if (space == "global") {
    output.access = Access::read_write;
    output.initial = words_of([](uint64_t /*counter*/) { return 0U; });
    // They go on counting, and a device's last check follows two launches.
    if (!request.device.is_host()) output.answers.push_back(after(2 * steps));
  }

  const auto body = [=](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
    counters.add(static_cast<const uint32_t*>(arrays[0]), static_cast<uint32_t*>(arrays[1]), steps, begin,
                 end);
  };
  Job job = begin_job(workload, request, host_loop(request, body));
  if (auto* kernel = std::get_if<Kernel>(&job.steps.front())) kernel->name += "_" + space + "_" + target;
  job.arguments = {
      input_array("values", Type::u32, n, words_of([counters](uint64_t i) { return counters.value(i); })),
      output, LocalMemory{4 * local}, Scalar::of(static_cast<uint32_t>(steps)), Scalar::of(n)};
  job.bytes = 0;
  job.ops = n * steps;
  return job;
}

}  // namespace

Workload declare_atomic() {
  return {.name = "atomic",
          .group = Group::hierarchy,
          .summary = "atomic additions, each work-item to its own word or all to one",
          .types = {Type::i32},
          .groups = Groups::on_device,
          .accesses = 2,
          .ops = std::nullopt,
          .steps = 1024,
          .longest_launch_seconds = hierarchy_launch_seconds,
          .axes = {{"space", {"global", "local"}}, {"target", {"own", "one"}}},
          .sizes = [](const DeviceInfo& device, Type /*type*/,
                      const Params& /*params*/) { return arithmetic_sizes(device.compute_units * 4 * KiB); },
          .offered = [](const DeviceInfo& device,
                        const Params& params) { return !device.is_host() || params.at("space") == "global"; },
          .job = atomic_job};
}

}  // namespace clsweep
