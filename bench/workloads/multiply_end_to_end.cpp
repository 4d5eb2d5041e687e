#include "workloads/common/end_to_end.hpp"

namespace clsweep {
namespace {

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
