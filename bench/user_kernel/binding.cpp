#include "user_kernel/binding.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "user_kernel/geometry.hpp"

namespace clsweep {
namespace {

constexpr uint64_t guard_bytes = 64 * KiB;

// An output's default contents repeat, so that a short copy can restore them. No likely stride shares the
// prime.
constexpr uint64_t output_period = uint64_t{16} * 262'147;

}  // namespace

const NpyFile& NpyFiles::at(const std::string& path, Type raw_type) {
  return files_.try_emplace({path, is_raw_name(path) ? raw_type : Type::u8}, path, raw_type).first->second;
}

Numbers NpyFiles::contents(const std::string& path, const VectorType& format) {
  if (const std::tuple key(path, format.scalar, format.lanes); !fitting_.contains(key)) {
    at(path, format.scalar).require_fit(format);
    fitting_.insert(key);
  }
  return at(path, format.scalar).as(format);
}

Numbers NpyFiles::answer(const std::string& path, const VectorType& format) {
  const NpyFile& file = at(path, format.scalar);
  return file.as({file.header.type, format.lanes});
}

std::string parameters_text(const Signature& signature) {
  std::string text;
  for (const Parameter& p : signature.parameters) {
    const std::string type =
        p.space == "private" ? p.type : fmt::format("{} {}{}*", p.space, p.is_const ? "const " : "", p.type);
    text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", p.name, type);
  }
  return text;
}

VectorType Binder::format_of(const Parameter& parameter) const {
  if (const auto format = vector_type(parameter.type)) return *format;
  throw UsageError(
      fmt::format("the argument {} of {} has the type '{}'; only scalar and vector types can be tuned",
                  parameter.name, signature.kernel, parameter.type));
}

Variables Binder::variables() const { return variables_of(user, request.device, request.spec); }

GivenValue Binder::argument(const Parameter& parameter) const {
  return {"--arg " + parameter.name, user.arguments.at(parameter.name), variables()};
}

GivenValue Binder::expectation(const Parameter& parameter) const {
  return {"--expect " + parameter.name, user.expected.at(parameter.name), variables()};
}

Scalar Binder::scalar(const Parameter& parameter) const {
  if (!user.arguments.contains(parameter.name)) {
    throw UsageError(
        fmt::format("the scalar {0} has no value; give --arg {0}=VALUE. The arguments of {1} are {2}",
                    parameter.name, signature.kernel, parameters_text(signature)));
  }
  return {argument(parameter).vector(format_of(parameter), parameter.type)};
}

uint64_t Binder::length(const Parameter& parameter, uint64_t otherwise) const {
  const VectorType format = format_of(parameter);
  auto length = static_cast<int64_t>(otherwise);
  if (const auto given = user.lengths.find(parameter.name); given != user.lengths.end()) {
    Variables known = variables();
    known.emplace("lanes", format.stored_lanes());
    length = evaluate(given->second, known);
  }
  if (length < 1 || static_cast<uint64_t>(length) > max_buffer_bytes / format.bytes()) {
    throw UsageError(
        fmt::format("{0} would have {1} elements; a buffer needs at least one, and at most {2}. Change "
                    "--size or --length {0}",
                    parameter.name, length, bytes_text(max_buffer_bytes)));
  }
  return static_cast<uint64_t>(length);
}

// An Array's elements are the buffer's scalars, not its vectors.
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
  std::optional<Numbers> stored;
  if (const auto file = file_for(user, user.arguments, name)) stored = files.contents(*file, format);
  const auto sizing = sizing_file(user, name);
  const uint64_t usual =
      sizing ? ceil_div(files.answer(*sizing, format).count, format.stored_lanes()) : request.count();
  array.length = length(parameter, usual) * format.stored_lanes();
  if (stored && stored->count < array.length) {
    throw UsageError(fmt::format("'{}' has {} values, but --length {} asks for {}", user.arguments.at(name),
                                 stored->count, name, array.length));
  }
  if (!stored) array.period = array.rewound ? output_period : 0;
  const bool by_file = sizing && !user.lengths.contains(name);
  array.overrun_text = [name, by_file, origin = length_text(parameter, array)](int64_t index) {
    return fmt::format("{} {}[{}], past the end of the buffer. {}",
                       by_file ? "The kernel wrote" : "A write went out of bounds, to", name, index, origin);
  };
  const Chance chance{reference::Random(request.seed, position), array.period};
  Fill fill = stored                          ? Fill{stored->read, fmt::format("file {}", format.lanes == 3)}
              : user.arguments.contains(name) ? argument(parameter).fill(format, parameter.type, chance)
              : user.reductions.contains(name)
                  ? repeating_fill(format.scalar, std::vector<std::byte>(size_of(format.scalar)))
                  : chance.usual(format.scalar, request.count());
  array.initial = std::move(fill.generator);
  array.origin = std::move(fill.origin);
  return array;
}

std::string Binder::length_text(const Parameter& parameter, const Array& array) const {
  const std::string& name = parameter.name;
  const auto file = sizing_file(user, name);
  const uint64_t elements = array.length / format_of(parameter).stored_lanes();
  if (!file && !user.lengths.contains(name))
    return fmt::format("{0} has {1} elements, one for each work-item; --length {0} sets another number.",
                       name, elements);
  const std::string origin = user.lengths.contains(name)
                                 ? fmt::format("--length {}={}", name, user.lengths.at(name))
                                 : fmt::format("'{}'", std::filesystem::path(*file).filename().string());
  return fmt::format("{} gives {} its {} elements, and the range has {} work-items.", origin, name, elements,
                     request.count());
}

Argument Binder::bind(const Parameter& parameter, uint32_t position) const {
  if (parameter.is_buffer()) return buffer(parameter, position);
  if (parameter.space == "private") return scalar(parameter);
  const VectorType format = format_of(parameter);
  return LocalMemory{length(parameter, count_of(request.form.local)) * format.bytes()};
}

}  // namespace clsweep
