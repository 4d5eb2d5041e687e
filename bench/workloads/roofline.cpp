#include "model/text.hpp"
#include "workloads/common/chains.hpp"

namespace clsweep {
namespace {

// Operations per byte of traffic.
double intensity(const Params& params) { return to_double(params.at("intensity")).value_or(1); }

// Memory-sized while memory can be the limit, then smaller, so that launches stay short.
uint64_t default_size(const DeviceInfo& device, Type type, const Params& params) {
  const double surely_compute_bound = device.is_cpu() ? 8 : 64;
  const auto shrink = static_cast<uint64_t>(std::max(intensity(params) / surely_compute_bound, 1.0));
  return memory_sized(device, type, 2) / shrink;
}

std::vector<Form> forms(const DeviceInfo& device, Type type) {
  std::vector<Form> forms = chain_forms(device, type);
  if (!device.is_cpu()) return {forms.front(), forms.back()};
  // Streaming stores lift the memory-bound end and cost the other end nothing.
  forms.push_back(forms.front());
  forms.front().balanced = false;
  for (size_t k = 0; k + 1 < forms.size(); ++k) forms[k].streaming = true;
  return forms;
}

Job make_job(const Workload& workload, const Request& request) {
  // An element is read and written once, and a step is two operations.
  const double steps = intensity(request.spec.params) * static_cast<double>(size_of(request.spec.type));
  return chain_job(workload, request, static_cast<uint64_t>(steps));
}

}  // namespace

Workload declare_roofline() {
  return {.name = "roofline",
          .group = Group::compute,
          .summary = "fma with the operations per byte swept from memory-bound to compute-bound",
          .accesses = 2,
          .ops = std::nullopt,
          .kernel_file = "fma",
          .kernel_name = "multiply_add",
          .axes = {{"intensity", {"0.5", "1", "2", "4", "8", "16", "32", "64", "128", "256"}}},
          .default_size = default_size,
          .offered = [](const DeviceInfo& device,
                        const Params& params) { return !device.is_cpu() || intensity(params) <= 64; },
          .forms = forms,
          .job = make_job};
}

}  // namespace clsweep
