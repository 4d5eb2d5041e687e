#include "backends/opencl/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/text.hpp"

namespace clsweep::opencl {
namespace {

bool builds(Session& session, const std::string& source, const std::string& options) {
  try {
    session.program(source, options);
    return true;
  } catch (const BuildFailure&) {
    return false;
  }
}

// Drivers give a typedef's own name, so a kernel is asked what the type is like.
std::string resolve_typedef(Session& session, const std::string& source, const std::string& options,
                            const std::string& name) {
  // Its names must not be among the user's macros.
  const std::string probe = fmt::format(R"(
kernel void probe_type(global uchar* probe_out) {{
  union {{ {0} probe_value; uchar probe_bytes[sizeof({0})]; }} probe_one, probe_minus_half;
  probe_one.probe_value = ({0})(1);
  probe_minus_half.probe_value = ({0})(-1) / ({0})(2);
  const int probe_size = sizeof({0}) / vec_step({0});
  probe_out[0] = probe_size;
  probe_out[1] = vec_step({0});
  probe_out[2] = probe_one.probe_bytes[0] + probe_one.probe_bytes[probe_size - 1] > 2;
  probe_out[3] = probe_minus_half.probe_bytes[0] != 0;
}})",
                                        name);
  std::array<cl_uchar, 4> answer{};
  try {
    cl::Kernel kernel(session.program(source + probe, options), "probe_type");
    const cl::Buffer out(session.context, CL_MEM_WRITE_ONLY, answer.size());
    kernel.setArg(0, out);
    Session::enqueue(session.queue, kernel, {.global = {1}});
    session.queue.enqueueReadBuffer(out, CL_TRUE, 0, answer.size(), answer.data());
  } catch (const BuildFailure&) {
    // Without cl_khr_fp16 a half has no arithmetic. A function can be declared again only with the same
    // types. Anything else is a struct, an image or a sampler.
    const std::string same = fmt::format(
        "\nvoid probe_half(global half* probe_in);\nvoid probe_half(global {}* probe_in) {{}}", name);
    return builds(session, source + same, options) ? "half" : name;
  }
  auto [bytes, lanes, is_float, is_unsigned] = answer;
  // vec_step counts the padding of a vector of 3.
  const std::string fourth =
      fmt::format("\nkernel void probe_lane(global {}* probe_out) {{ (*probe_out).s3 = 0; }}", name);
  if (lanes == 4 && !builds(session, source + fourth, options)) lanes = 3;
  const auto scalar = type_with(is_float != 0 ? 'f' : is_unsigned != 0 ? 'u' : 'i', bytes);
  if (!scalar) return name;
  return info_of(*scalar).opencl_name + (lanes > 1 ? std::to_string(lanes) : "");
}

}  // namespace

std::string clean(const std::string& text) { return printable(text.substr(0, text.find('\0'))); }

Parameter parameter_of(const cl::Kernel& kernel, cl_uint index) {
  const std::map<cl_uint, const char*> spaces = {{CL_KERNEL_ARG_ADDRESS_GLOBAL, "global"},
                                                 {CL_KERNEL_ARG_ADDRESS_CONSTANT, "constant"},
                                                 {CL_KERNEL_ARG_ADDRESS_LOCAL, "local"}};
  const auto space = spaces.find(kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index));
  std::string type = trim(split(clean(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index)), '*')[0]);
  if (type.starts_with("unsigned ")) type.replace(0, 9, "u");
  return {as_written(clean(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index))), type,
          space == spaces.end() ? "private" : space->second,
          (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0};
}

bool needs_resolving(const Parameter& parameter) { return !vector_type(parameter.type); }

Parameter resolved(Session& session, const std::string& source, const std::string& options,
                   Parameter parameter) {
  parameter.type = resolve_typedef(session, source, options, parameter.type);
  return parameter;
}

}  // namespace clsweep::opencl
