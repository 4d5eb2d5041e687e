#include "reference/local_memory.hpp"

#include "model/text.hpp"
#include "workloads/common/hierarchy.hpp"
#include "workloads/common/transfers.hpp"

namespace clsweep {
namespace {

Job local_memory_job(const Workload& workload, const Request& request) {
  using reference::BankedSums;
  const uint64_t n = slow_work_items(request);
  const uint64_t steps = request.form.steps;
  const auto conflict = static_cast<uint32_t>(to_unsigned(request.spec.params.at("conflict")).value_or(1));
  const auto answer = [conflict, sums = BankedSums({request.seed, 0}, steps)](uint64_t i) {
    return sums.element(i, conflict);
  };

  Job job = begin_job(workload, request, {});
  job.arguments = {random_words("words", BankedSums::table_words, request.seed),
                   output_array("sums", Type::u32, n, {words_of(answer)}),
                   Scalar::of(static_cast<uint32_t>(steps)),
                   Scalar::of(conflict),
                   Scalar::of(BankedSums::banks - 1),
                   Scalar::of(n)};
  job.bytes = 4 * n * steps * BankedSums::loads_per_step;
  return job;
}

}  // namespace

Workload declare_local_memory() {
  return {.name = "local_memory",
          .group = Group::hierarchy,
          .summary = "reads of local memory, with 1 to 32 work-items on each bank",
          .types = {Type::i32},
          .groups = Groups::on_device,
          .accesses = 1,
          .steps = 256,
          .longest_launch_seconds = hierarchy_launch_seconds,
          .axes = {{"conflict", {"1", "2", "4", "8", "16", "32"}, true}},
          .sizes =
              [](const DeviceInfo& device, Type /*type*/, const Params& /*params*/) {
                return arithmetic_sizes(device.compute_units * (device.is_cpu() ? 2 : 16) * KiB);
              },
          .offered = is_opencl,
          .job = local_memory_job};
}

}  // namespace clsweep
