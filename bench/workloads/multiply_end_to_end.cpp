#include "workloads/common/registry.hpp"
#include "workloads/common/transfers.hpp"

namespace clsweep {
namespace {

Job make_job(const Workload& /*self*/, const Request& request) {
  const Workload& multiply = find_workload(built_in_workloads(), "multiply");
  Job job = multiply.job(multiply, request);
  job.timer = Timer::wall;
  job.transfer = transfer_of(request.spec.params);
  job.transfer->upload = job.transfer->download = true;
  job.transfer->blocking = false;
  return job;
}

uint64_t default_size(const DeviceInfo& device, Type type, const Params& /*params*/) {
  return std::min(memory_sized(device, type, 3), 64 * MiB / size_of(type));
}

}  // namespace

Workload declare_multiply_end_to_end() {
  return {.name = "multiply_end_to_end",
          .group = Group::transfer,
          .summary = "multiply with its inputs uploaded and its output downloaded",
          .types = {Type::i32, Type::f32, Type::f64},
          .accesses = 3,
          .ops = 1,
          .kernel_file = "multiply",
          .axes = {{"mode", {"pageable", "pinned"}}},
          .default_size = default_size,
          .offered = is_opencl,
          .job = make_job};
}

}  // namespace clsweep
