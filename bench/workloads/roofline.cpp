#include "model/text.hpp"
#include "workloads/common/chains.hpp"

namespace clsweep {
namespace {

// Operations per byte of traffic.
double intensity(const Params& params) { return to_double(params.at("intensity")).value_or(1); }

// Memory-sized while memory can be the limit, then smaller, so that launches stay short.
SizeRange roofline_sizes(const DeviceInfo& device, Type type, const Params& params) {
  const double surely_compute_bound = device.is_cpu() ? 8 : 64;
  const auto shrink = static_cast<uint64_t>(std::max(intensity(params) / surely_compute_bound, 1.0));
  const SizeRange in_memory = memory_sizes(device, type, 2);
  if (shrink == 1) return in_memory;
  return {in_memory.least / shrink, in_memory.peak / shrink, in_memory.peak / shrink};
}

std::vector<Form> roofline_forms(const DeviceInfo& device, Type type) {
  std::vector<Form> forms = chain_forms(device, type);
  if (!device.is_cpu()) return {forms.front(), forms.back()};
  forms.push_back(forms.front());
  forms.front().values.erase("DYNAMIC");
  if (device.is_host() && !reference::has_streaming_stores) return forms;
  // Streaming stores lift the memory-bound end and cost the other end nothing.
  for (size_t k = 0; k + 1 < forms.size(); ++k) forms[k].values["STREAMING"] = 1;
  return forms;
}

Job roofline_job(const Workload& workload, const Request& request) {
  // An element is read and written once, and a step is two operations.
  const double steps = intensity(request.spec.params) * static_cast<double>(size_of(request.spec.type));
  return chain_job(workload, request, static_cast<uint64_t>(steps));
}

}  // namespace

Workload declare_roofline() {
  return {.name = "roofline",
          .group = Group::compute,
          .summary = "fma with the operations per byte swept from memory-bound to compute-bound",
          .role = Role::roofline,
          .coverage = {.tuned_only = true},
          .accesses = 2,
          .ops = std::nullopt,
          .kernel_file = "fma",
          .kernel_name = "multiply_add",
          .axes = {{"intensity", {"0.5", "1", "2", "4", "8", "16", "32", "64", "128", "256"}}},
          .sizes = roofline_sizes,
          .offered = [](const DeviceInfo& device,
                        const Params& params) { return !device.is_cpu() || intensity(params) <= 64; },
          .forms = roofline_forms,
          .job = roofline_job};
}

}  // namespace clsweep
