#include "backends/opencl/inspection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backends/opencl/parameters.hpp"
#include "backends/opencl/preprocessing.hpp"
#include "model/text.hpp"
#include "model/type_origins.hpp"

namespace clsweep::opencl {
namespace {

Signature signature_of(Session& session, const Inspection& inspection) {
  const std::string& source = inspection.source;
  const std::string& options = inspection.options;
  std::string name = inspection.kernel;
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

                      .digest = std::hash<std::string>()(fmt::format("{}", fmt::join(lines, "\n")))};
  if (inspection.with_dimensions) signature.dimensions = dimensions_of(session, lines, name, options);
  for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
    Parameter parameter = parameter_of(kernel, index);
    if (needs_resolving(parameter)) {
      parameter = inspection.recall(parameter, options_behind(parameter.type, lines, options),
                                    [&] { return resolved(session, source, options, parameter); });
    }
    signature.parameters.push_back(parameter);
  }
  const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(session.device);
  if (required[0] > 0) signature.required_local = {required.begin(), required.end()};
  return signature;
}

}  // namespace

Signature inspect_kernel(Session& session, const Inspection& inspection) {
  try {
    return signature_of(session, inspection);
  } catch (const BuildFailure& failure) {
    return {.failure = printable(failure.what(), true)};
  }
}

}  // namespace clsweep::opencl
