// Launches and verifies every form of every kernel once, the forms for GPUs too, on the first OpenCL device.
// A run tries only those that suit its device, and verifies only the winner.
//
//   clsweep_every_form SIZE all-types|first-type [WORKLOAD]
#include <fmt/format.h>

#include "backends/opencl/discovery.hpp"
#include "backends/opencl/executor.hpp"
#include "measure/verify.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "search/candidates.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

DeviceInfo first_device() {
  std::vector<DeviceInfo> devices;
  opencl::discover({[](const std::string&) { return true; }, [](const std::string&, const Platform&) {},
                    [&](const DeviceInfo& device) { devices.push_back(device); }});
  return devices.at(0);
}

// With a local size that is not a power of two, unless the form has its own.
std::vector<Form> forms_of(const Workload& workload, DeviceInfo device, Type type) {
  std::vector<Form> forms(workload.has_plain_form ? 1 : 0);
  for (const Kind kind : {Kind::gpu, Kind::cpu_opencl}) {
    device.kind = kind;
    if (!workload.forms) break;
    for (const Form& form : workload.forms(device, type)) forms.push_back(form);
  }
  for (Form& form : forms) {
    if (form.local.empty() && workload.groups != Groups::none)
      form.local = reshaped({6}, workload.dimensions);
  }
  return forms;
}

// Prints a line for each form: ok or skipped, the case, its build options, and its bytes and operations.
void check(const Workload& workload, const Case& spec, const DeviceInfo& device, Executor& executor) {
  const auto workspace = executor.new_workspace();
  for (Form form : forms_of(workload, device, spec.type)) {
    // Enough steps for one pass of the longest unrolled loop, and two left over. Where a workload has few,
    // each is much work.
    if (workload.steps > 0) form.steps = workload.steps >= 8 * KiB ? 130 : workload.steps / 64;
    std::string name = fmt::format("{} {}", workload.name, params_text(spec.params));
    try {
      const Job job = workload.job(workload, {spec, device, form});
      if (job.kernels().empty()) continue;
      name += " " + job.kernels()[0]->build_options;
      const auto launcher = workspace->prepare(job);
      launcher->prime();
      launcher->reset();
      launcher->launch(1);
      fmt::print("ok\t{}\t{}\t{}\n", name, job.bytes, verify_outputs(job, *launcher).ops.value_or(job.ops));
    } catch (const Unsupported& reason) {
      fmt::print("skipped\t{}\t{}\n", name, reason.what());
    } catch (const std::exception& error) {
      fmt::print("failed\t{}\t{}\n", name, printable(error.what()));
    }
    std::fflush(stdout);
  }
}

void check(const Workload& workload, Type type, uint64_t size, DeviceInfo device, Executor& executor) {
  Case spec{.workload = workload.name,
            .type = type,
            .size = reshaped({workload.accesses == 0 ? 1 : size}, workload.dimensions)};
  std::vector<Params> all = combinations(workload.axes);
  // Only in this group do parameters choose among kernels, or paths through them.
  if (workload.group != Group::hierarchy) all.resize(1);
  for (const Params& params : all) {
    spec.params = params;
    if (workload.role != Role::matrix_units) check(workload, spec, device, executor);
  }
  // An NVIDIA card also runs the matrix instructions of older generations.
  const uint64_t newest = workload.role == Role::matrix_units ? device.compute_capability : 0;
  for (const uint64_t generation : {70, 75, 80, 89, 90}) {
    device.compute_capability = generation;
    if (generation <= newest) check(workload, spec, device, executor);
  }
}

}  // namespace
}  // namespace clsweep

int main(int argc, char** argv) try {
  using namespace clsweep;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const DeviceInfo device = first_device();
  const auto executor = opencl::make_executor(device);
  for (const Workload& workload : built_in_workloads()) {
    if (words.size() > 2 && words[2] != workload.name) continue;
    if (workload.twin == "gemm") continue;  // the same forms again, and Oclgrind is slow at them
    for (const Type type : workload.types) {
      if (type == Type::f16 && !device.fp16 && device.compute_capability == 0)
        continue;  // Oclgrind cannot execute half
      check(workload, type, to_unsigned(words.at(0)).value_or(1), device, *executor);
      if (words.at(1) == "first-type") break;
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
