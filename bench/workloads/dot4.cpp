#include "reference/dot4.hpp"

#include "workloads/common/chains.hpp"

namespace clsweep {
namespace {

// NVIDIA's first generation with dp4a.
constexpr uint64_t dp4a_capability = 61;

// The form that takes its dot products by `way`, which the switch `macro` chooses.
Form by(const std::string& way, Form form, const std::string& macro = {}) {
  form.label = form.name().replace(0, std::strlen("tuned"), way);
  if (!macro.empty()) form.values[macro] = 1;
  return form;
}

std::vector<Form> dot4_forms(const DeviceInfo& device, Type /*type*/) {
  const auto ordinary = [](Form form) { return by("ordinary arithmetic", std::move(form)); };
  if (device.is_host()) {
    if (reference::has_vnni()) return {by("vpdpbusd", host_form(device, 12, {"DYNAMIC"}), "VNNI")};
    return {ordinary(host_form(device, 4, {"DYNAMIC"}))};
  }
  if (device.compute_capability >= dp4a_capability)
    return {by("dp4a", vector_form(1, 8), "DP4A"), by("dp4a", vector_form(1, 4), "DP4A")};
  std::vector<Form> forms = {
      ordinary(device.is_cpu() ? vector_form(16, 4, {"CONTIGUOUS"}, {8}) : vector_form(1, 4))};
  // The function may be no faster: a driver can offer it without the instruction.
  if (device.packed_dot) forms.push_back(by("dot_4x8packed", vector_form(1, 4), "BUILT_IN"));
  return forms;
}

Job dot4_job(const Workload& workload, const Request& request) {
  using namespace reference;
  const Form& form = request.form;
  Job job =
      form.has("VNNI")
          ? word_chain_job(workload, request, run_dot_chains<int8_t>, vnni_chains<12>)
          : word_chain_job(workload, request, run_dot_chains<uint8_t>,
                           form.tuned ? host_chains<4, uint32_t, AddDot> : host_chains<1, uint32_t, AddDot>);
  job.ops = request.count() * form.steps * 8;
  // Intel's compiler declares the function only for OpenCL C 3.0.
  if (form.has("BUILT_IN") && request.device.version.starts_with("OpenCL 3"))
    std::get<Kernel>(job.steps.front()).build_options += " -cl-std=CL3.0";
  return job;
}

}  // namespace

Workload declare_dot4() {
  return {.name = "dot4",
          .group = Group::compute,
          .summary = "the peak rate of dot products of four packed bytes, added to a 32-bit sum",
          .role = Role::packed_dot,
          .types = {Type::i8},
          .accesses = 8,
          .ops = std::nullopt,
          .steps = 8192,
          .sizes = chain_sizes,
          .element_for =
              [](const Params& /*params*/) {
                return VectorType{Type::i8, 4};
              },
          .forms = dot4_forms,
          .job = dot4_job};
}

}  // namespace clsweep
