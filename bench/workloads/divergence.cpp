#include "workloads/common/chains.hpp"
#include "workloads/common/transfers.hpp"

namespace clsweep {
namespace {

Job divergence_job(const Workload& workload, const Request& request) {
  // 2^13 work-items on one side cover any work-group whose size is a power of two.
  const uint32_t shift = request.spec.params.at("branch") == "uniform" ? 13 : 0;
  return chain_job(workload, request, request.form.steps, shift);
}

}  // namespace

Workload declare_divergence() {
  return {.name = "divergence",
          .group = Group::compute,
          .summary = "equal work behind a branch that is uniform across a group, or alternates",
          .role = Role::divergence,
          .types = {Type::f32, Type::f64},
          .accesses = 2,
          .ops = std::nullopt,
          .steps = 256,
          .axes = {{"branch", {"uniform", "alternating"}, true}},
          .sizes = chain_sizes,
          .offered = is_opencl,
          .job = divergence_job};
}

}  // namespace clsweep
