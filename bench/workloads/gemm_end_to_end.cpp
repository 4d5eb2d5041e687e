#include "workloads/common/end_to_end.hpp"

namespace clsweep {

Workload declare_gemm();

Workload declare_gemm_end_to_end() {
  const Workload twin = declare_gemm();
  return {.name = "gemm_end_to_end",
          .group = Group::transfer,
          .summary = "tuned gemm with its inputs uploaded and its product downloaded",
          .twin = twin.name,
          .coverage = {.rank = 110, .params = {{"mode", "pinned"}}},
          .types = twin.types,
          .dimensions = twin.dimensions,
          .accesses = twin.accesses,
          .ops = twin.ops,
          .kernel_file = twin.name,
          .kernel_name = twin.name,
          .axes = {{"mode", {"pageable", "pinned"}}},
          .sizes = twin.sizes,
          .curve = twin.curve,
          .offered = is_opencl,
          .forms = twin.forms,
          .has_plain_form = false,
          .job = end_to_end_job};
}

}  // namespace clsweep
