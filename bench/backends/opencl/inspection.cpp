#include "backends/opencl/inspection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backends/opencl/parameters.hpp"
#include "backends/opencl/preprocessing.hpp"
#include "model/text.hpp"

namespace clsweep::opencl {
namespace {

Signature signature_of(Session& session, const std::string& source, std::string name,
                       const std::string& options) {
  const cl::Program& program = session.program(source, options);
  auto names = split(clean(program.getInfo<CL_PROGRAM_KERNEL_NAMES>()), ';');
  std::erase(names, "");
  if (names.empty()) return {.failure = "the file has no kernel; mark one function with `kernel`"};
  const auto is_meant = [&](const std::string& known) {
    return name.empty() ? names.size() == 1 : as_written(known) == as_written(name);
  };
  if (const auto meant = std::find_if(names.begin(), names.end(), is_meant); meant != names.end()) {
    name = *meant;
  } else {
    std::transform(names.begin(), names.end(), names.begin(), as_written);
    return {.failure = fmt::format(
                "{}; choose with --kernel from {}",
                name.empty() ? "the file has several kernels" : "there is no kernel '" + name + "'",
                fmt::join(names, ", "))};
  }
  const cl::Kernel kernel(program, name.c_str());
  const std::vector<std::string> lines = lines_with_includes(source, options);
  Signature signature{.kernel = as_written(name),
                      .dimensions = dimensions_of(session, lines, name, options),
                      .digest = std::hash<std::string>()(fmt::format("{}", fmt::join(lines, "\n")))};
  for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
    Parameter parameter = parameter_of(kernel, index);
    if (needs_resolving(parameter)) parameter = resolved(session, source, options, parameter);
    signature.parameters.push_back(parameter);
  }
  const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(session.device);
  if (required[0] > 0) signature.required_local = {required.begin(), required.end()};
  return signature;
}

}  // namespace

void inspect_kernel(const DeviceInfo& device, const std::string& source, const std::string& kernel,
                    std::span<const std::string> options,
                    const std::function<void(const Signature&)>& report) {
  guarded([&] {
    Session session(device);
    for (const std::string& one_set : options) {
      try {
        report(signature_of(session, source, kernel, one_set));
      } catch (const BuildFailure& failure) {
        report({.failure = printable(failure.what(), true)});
      }
    }
  });
}

}  // namespace clsweep::opencl
