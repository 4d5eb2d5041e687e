#include "backends/opencl/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "backends/opencl/preprocessing.hpp"
#include "backends/opencl/struct_layout.hpp"
#include "model/kernel_text.hpp"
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
    run_probe(session, source + probe, options, "probe_type", std::as_writable_bytes(std::span(answer)));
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

// OpenCL C's short name for "unsigned int", "signed char" or "atomic_int". Any other stays as it is.
std::string short_name(std::string type) {
  if (type.starts_with("_Atomic(")) type = type.substr(8, type.size() - 9);
  if (type.starts_with("atomic_") && vector_type(type.substr(7))) return type.substr(7);
  std::vector<std::string> words = split(type, ' ');
  // Some drivers put an image's access in front.
  if (Parameter{.type = words.back()}.is_image()) return words.back();
  const bool is_unsigned = std::erase(words, "unsigned") > 0;
  std::erase(words, "signed");
  if (words.size() > 1) std::erase(words, "int");
  const std::string name = (is_unsigned ? "u" : "") + (words.empty() ? "int" : words[0]);
  return words.size() <= 1 && vector_type(name) ? name : type;
}

// Where the whole source has one way to read images, or to write them, no build is needed to tell.
std::vector<std::string> evident_functions(const std::vector<std::string>& lines, const std::string& options,
                                           const Parameter& image) {
  const std::string text = fmt::format("{}\n{}", fmt::join(lines, "\n"), options);
  std::set<std::string> found;
  for (const std::string_view token : c_tokens(text)) {
    if ((token.starts_with("read_image") && !image.is_write_only) ||
        (token.starts_with("write_image") && !image.is_const))
      found.insert(fmt::format(":{}", token));
  }
  if (found.size() != 1 || found.begin()->ends_with("_image")) return {};
  return {*found.begin()};
}

}  // namespace

std::string clean(const std::string& text) { return printable(text.substr(0, text.find('\0'))); }

Parameter parameter_of(const cl::Kernel& kernel, cl_uint index) {
  const std::map<cl_uint, const char*> spaces = {{CL_KERNEL_ARG_ADDRESS_GLOBAL, "global"},
                                                 {CL_KERNEL_ARG_ADDRESS_CONSTANT, "constant"},
                                                 {CL_KERNEL_ARG_ADDRESS_LOCAL, "local"}};
  const auto space = spaces.find(kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index));
  const std::vector<std::string> pieces =
      split(clean(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index)), '*');
  Parameter parameter{
      as_written(clean(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index))), short_name(pieces[0]),
      space == spaces.end() ? "private" : space->second,
      (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0};
  if (parameter.is_image()) {
    const cl_uint access = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
    parameter.space = "global";
    parameter.is_write_only = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    parameter.is_const = !parameter.is_write_only && access != CL_KERNEL_ARG_ACCESS_READ_WRITE;
  }
  if (parameter.is_sampler()) parameter.space = "private";
  return parameter;
}

bool needs_resolving(const Parameter& parameter) {
  return !vector_type(parameter.type) && !parameter.is_sampler();
}

Parameter resolved(Session& session, const std::string& source, const std::string& options,
                   Parameter parameter) {
  if (parameter.is_image()) {
    const std::vector<std::string> lines = lines_with_includes(source, options);
    parameter.image_functions = evident_functions(lines, options, parameter);
    if (parameter.image_functions.empty())
      parameter.image_functions = functions_given(expanded_code(session, lines, options), parameter.name);
    return parameter;
  }
  const TypeResolver resolve = [&](const std::string& name) {
    if (name.starts_with("enum ") || name == "enum") return std::string("int");
    const bool is_known = vector_type(short_name(name)) || name == "bool" || name.starts_with("struct ");
    return is_known ? short_name(name) : resolve_typedef(session, source, options, name);
  };
  parameter.type = resolve(parameter.type);
  if (vector_type(parameter.type)) return parameter;

  const std::string code = expanded_code(session, lines_with_includes(source, options), options);
  if (code.empty()) parameter.obstacle = "the compiler would not expand the source to show its definition";
  const auto types = declared_types(code);
  // Drivers differ in whether they say "struct".
  const std::string name = split(parameter.type, ' ').back();
  auto type = types.find(parameter.type);
  if (type == types.end()) type = types.find(name == parameter.type ? "struct " + name : name);
  if (type == types.end()) return parameter;
  const Declared& declared = type->second;
  if (!declared.obstacle.empty() || declared.dimensions > 0) {
    parameter.obstacle = "it is " + (declared.dimensions > 0 ? "an array" : declared.obstacle);
  } else if (declared.body) {
    add_layout(session, source, options, declared, resolve, parameter);
  } else if (const Parameter plain{.type = resolve(declared.type)}; plain.is_image() || plain.is_sampler()) {
    // PoCL would run the kernel on garbage.
    parameter.obstacle =
        fmt::format("drivers may not know it for what it is unless it is written as {}", plain.type);
  } else {
    parameter.type = plain.type;
  }
  return parameter;
}

}  // namespace clsweep::opencl
