#include "user_kernel/binding.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "user_kernel/geometry.hpp"
#include "user_kernel/records.hpp"

namespace clsweep {
namespace {

constexpr uint64_t guard_bytes = 64 * KiB;

// An output's default contents repeat, so that a short copy can restore them. No likely stride shares the
// prime.
constexpr uint64_t output_period = uint64_t{16} * 262'147;

}  // namespace

std::string element_name(const Parameter& parameter, const VectorType& format) {
  if (!parameter.is_image()) return parameter.type;
  return info_of(format.scalar).opencl_name + (format.lanes > 1 ? std::to_string(format.lanes) : "");
}

std::string parameters_text(const Signature& signature) {
  std::string text;
  for (const Parameter& p : signature.parameters) {
    const std::string type = p.space == "private" || p.is_image()
                                 ? p.type
                                 : fmt::format("{} {}{}*", p.space, p.is_const ? "const " : "", p.type);
    text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", p.name, type);
  }
  return text;
}

VectorType Binder::format_of(const Parameter& parameter) const {
  if (const auto format = vector_type(parameter.type)) return *format;
  if (parameter.is_struct()) return {Type::u8};
  if (parameter.is_image()) {
    const ImageChoice choice = image_choice(parameter);
    return {choice.type, choice.image.channels};
  }
  throw UsageError(
      fmt::format("the argument {} of {} has the type '{}'{}; only scalars, vectors, structs of them, 2D and "
                  "3D images and samplers can be given",
                  parameter.name, signature.kernel, parameter.type,
                  parameter.obstacle.empty() ? "" : ", and " + parameter.obstacle));
}

uint64_t Binder::stride_of(const Parameter& parameter) const {
  return parameter.is_struct() ? parameter.struct_bytes : format_of(parameter).stored_lanes();
}

Variables Binder::variables() const { return variables_of(user, request.device, request.spec); }

GivenValue Binder::argument(const Parameter& parameter) const {
  return {"--arg " + parameter.name, user.arguments.at(parameter.name), variables()};
}

GivenValue Binder::expectation(const Parameter& parameter) const {
  return {"--expect " + parameter.name, user.expected.at(parameter.name), variables()};
}

Scalar Binder::scalar(const Parameter& parameter) const {
  const VectorType format = format_of(parameter);
  if (!user.arguments.contains(parameter.name)) {
    throw UsageError(fmt::format("the {3} {0} has no value; give --arg {0}={4}. The arguments of {1} are {2}",
                                 parameter.name, signature.kernel, parameters_text(signature),
                                 parameter.is_struct() ? "struct" : "scalar",
                                 parameter.is_struct() ? "'{A,B,...}' or a .npy file" : "VALUE"));
  }
  if (!parameter.is_struct()) return {argument(parameter).vector(format, parameter.type)};
  const auto file = file_for(user, user.arguments, parameter.name);
  if (!file) return {struct_from(argument(parameter), parameter)};
  const Numbers stored = files.records(*file, parameter);
  if (stored.count != parameter.struct_bytes) {
    throw UsageError(fmt::format("'{}' has {} records, but {} is one struct; save only that one", *file,
                                 stored.count / parameter.struct_bytes, parameter.name));
  }
  Scalar value{std::vector<std::byte>(stored.count)};
  stored.read(value.bytes.data(), 0, stored.count);
  return value;
}

uint64_t Binder::length(const Parameter& parameter, uint64_t otherwise) const {
  const VectorType format = format_of(parameter);
  auto length = static_cast<int64_t>(otherwise);
  if (const auto given = user.lengths.find(parameter.name); given != user.lengths.end()) {
    Variables known = variables();
    known.emplace("lanes", format.stored_lanes());
    length = evaluate(given->second, known);
  }
  if (length < 1 ||
      static_cast<uint64_t>(length) > max_buffer_bytes / stride_of(parameter) / size_of(format.scalar)) {
    throw UsageError(
        fmt::format("{0} would have {1} elements; a buffer needs at least one, and at most {2}. Change "
                    "--size or --length {0}",
                    parameter.name, length, bytes_text(max_buffer_bytes)));
  }
  return static_cast<uint64_t>(length);
}

Fill Binder::fill(const Parameter& parameter, const Array& array, uint32_t position) const {
  const std::string& name = parameter.name;
  const VectorType format = format_of(parameter);
  if (const auto file = file_for(user, user.arguments, name)) {
    const Numbers stored =
        parameter.is_struct() ? files.records(*file, parameter) : files.contents(*file, format);
    if (array.image && stored.count != array.length)
      throw UsageError(
          fmt::format("'{}' has {} values. {}", *file, stored.count, length_text(parameter, array)));
    if (const uint64_t unit = std::max<uint64_t>(parameter.struct_bytes, 1); stored.count < array.length) {
      throw UsageError(fmt::format("'{}' has {} values, but --length {} asks for {}", *file,
                                   stored.count / unit, name, array.length / unit));
    }
    return {stored.read, fmt::format("file {}", format.lanes == 3)};
  }
  const auto given = user.arguments.contains(name) ? std::optional(argument(parameter)) : std::nullopt;
  const Chance chance{reference::Random(request.seed, position), parameter.is_struct() ? 0 : array.period};
  if (parameter.is_struct()) {
    if (given && !given->is_random()) return repeating_fill(Type::u8, struct_from(*given, parameter));
    return drawn_structs(parameter, array.period / parameter.struct_bytes, [&](Type type) {
      return given ? given->fill({type}, info_of(type).opencl_name, chance)
                   : chance.usual(type, request.count());
    });
  }
  if (given) return given->fill(format, element_name(parameter, format), chance);
  if (user.reductions.contains(name))
    return repeating_fill(array.type, std::vector<std::byte>(size_of(array.type)));
  if (!array.image || !array.image->normalized) return chance.usual(array.type, request.count());
  const int bits = 8 * static_cast<int>(size_of(array.type)) - (info_of(array.type).kind == 'i' ? 1 : 0);
  return chance.between(array.type, 0, std::ldexp(Number{1}, bits));
}

// An Array's elements are the buffer's scalars, not its vectors; or its structs' bytes.
Array Binder::buffer(const Parameter& parameter, uint32_t position) const {
  const VectorType format = format_of(parameter);
  const std::string& name = parameter.name;
  Array array{.name = name, .type = format.scalar};
  if (parameter.space == "constant") array.access = Access::constant;
  if (parameter.is_writable()) {
    array.access = Access::read_write;
    array.rewound = true;
    array.front_guard_bytes = array.back_guard_bytes = guard_bytes;
  }
  const uint64_t stride = stride_of(parameter);
  const auto sizing = sizing_file(user, name);
  uint64_t usual = request.count();
  if (sizing)
    usual = ceil_div(
        (parameter.is_struct() ? files.records(*sizing, parameter) : files.answer(*sizing, format)).count,
        stride);
  array.length = length(parameter, usual) * stride;
  if (array.rewound && !file_for(user, user.arguments, name)) {
    // Whole structs, and as many whatever their size, unless that would make the copy long.
    const uint64_t structs = stride <= 256 ? output_period / 16 : 4099;
    array.period = parameter.is_struct() ? structs * stride : output_period;
  }
  const bool by_file = sizing && !user.lengths.contains(name);
  const auto unit = static_cast<int64_t>(parameter.is_struct() ? stride : 1);
  array.overrun_text = [name, by_file, unit, origin = length_text(parameter, array)](int64_t index) {
    if (index < 0)
      return fmt::format("A write went out of bounds, to {}[{}], before the start of the buffer.", name,
                         (index + 1) / unit - 1);
    return fmt::format("{} {}[{}], past the end of the buffer. {}",
                       by_file ? "The kernel wrote" : "A write went out of bounds, to", name, index / unit,
                       origin);
  };
  const Fill contents = fill(parameter, array, position);
  array.initial = contents.generator;
  array.origin = parameter.is_struct() ? contents.origin + "; " + layout_text(parameter) : contents.origin;
  return array;
}

std::string Binder::length_text(const Parameter& parameter, const Array& array) const {
  const std::string& name = parameter.name;
  if (array.image) {
    return fmt::format("The image {0} has {1} pixels of {2}; --length {0} sets another shape or format.",
                       name, extent_text(array.image->size), element_name(parameter, format_of(parameter)));
  }
  const auto file = sizing_file(user, name);
  const uint64_t elements = array.length / stride_of(parameter);
  if (!file && !user.lengths.contains(name))
    return fmt::format("{0} has {1} elements, {2}; --length {0} sets another number.", name, elements,
                       user.global.empty() ? "one for each work-item" : "as many as --size");
  const std::string origin = user.lengths.contains(name)
                                 ? fmt::format("--length {}={}", name, user.lengths.at(name))
                                 : fmt::format("'{}'", std::filesystem::path(*file).filename().string());
  return fmt::format("{} gives {} its {} elements, and {}.", origin, name, elements,
                     user.global.empty() ? fmt::format("the range has {} work-items", request.count())
                                         : fmt::format("--size has {}", request.count()));
}

Argument Binder::bind(const Parameter& parameter, uint32_t position) const {
  if (parameter.is_image()) return image(parameter, position);
  if (parameter.is_sampler()) return sampler(parameter);
  if (parameter.is_buffer()) return buffer(parameter, position);
  if (parameter.space == "private") return scalar(parameter);
  const uint64_t bytes = stride_of(parameter) * size_of(format_of(parameter).scalar);
  return LocalMemory{length(parameter, count_of(request.form.local)) * bytes};
}

}  // namespace clsweep
