#include "workloads/common/registry.hpp"
#include "workloads/common/transfers.hpp"

namespace clsweep {
namespace {

Job end_to_end_job(const Workload& self, const Request& request) {
  const Workload& twin = find_workload(built_in_workloads(), *self.twin);
  Job job = twin.job(twin, request);
  job.timer = Timer::wall;
  auto uploads = 0;
  for (const Array* array : job.arrays()) {
    const bool down = array->is_output();
    Copy copy = copy_step(*array, down ? Copy::Direction::down : Copy::Direction::up, request.spec.params);
    copy.blocking = false;
    job.steps.insert(down ? job.steps.end() : job.steps.begin() + uploads++, copy);
  }
  return job;
}

// The copies are slow, and show their rate at a smaller size than the kernel does.
SizeRange end_to_end_sizes(const DeviceInfo& device, Type type, const Params& /*params*/) {
  const SizeRange in_memory = memory_sizes(device, type, 3);
  const uint64_t peak = std::min(in_memory.peak, 64 * MiB / size_of(type));
  return {peak, peak, in_memory.most};
}

}  // namespace

Workload declare_multiply_end_to_end() {
  return {.name = "multiply_end_to_end",
          .group = Group::transfer,
          .summary = "multiply with its inputs uploaded and its output downloaded",
          .twin = "multiply",
          .coverage = {.rank = 100, .dense_curve = true, .params = {{"mode", "pinned"}}},
          .types = {Type::i32, Type::f32, Type::f64},
          .accesses = 3,
          .ops = 1,
          .kernel_file = "multiply",
          .axes = {{"mode", {"pageable", "pinned"}}},
          .sizes = end_to_end_sizes,
          .offered = is_opencl,
          .job = end_to_end_job};
}

}  // namespace clsweep
