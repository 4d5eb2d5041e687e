#include "user_kernel/binding.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "reference/random.hpp"

namespace clsweep {
namespace {

constexpr uint64_t guard_bytes = 64 * KiB;

// An output's default contents repeat, so that a short copy can restore them. No likely stride shares the
// prime.
constexpr uint64_t output_period = uint64_t{16} * 262'147;

// Floats lie in [0, 1), so that sums do not cancel. Integers lie below 100 and below the range's size,
// so that they can serve as indices.
Generator random_contents(VectorType format, reference::Random random, uint64_t size, uint64_t period) {
  return [=](void* out, uint64_t first, uint64_t count) {
    const std::span scalars(static_cast<std::byte*>(out), count * size_of(format.scalar));
    for (uint64_t k = 0, index = first % period; k < count;
         ++k, index = index + 1 == period ? 0 : index + 1) {
      store_number(format.scalar, scalars, k,
                   is_float(format.scalar)
                       ? random.unit<float>(index)
                       : static_cast<Number>(random.bits(index) % std::min<uint64_t>(size, 100)));
    }
  };
}

// The values of "1,2,3,4", also in brackets or as OpenCL C writes them: "(float4)(1,2,3,4)".
std::vector<std::string> lane_texts(std::string text, const std::string& type) {
  if (const std::string cast = "(" + type + ")";
      text.starts_with(cast + "(") && text.find(',') != std::string::npos)
    text.erase(0, cast.size());
  const std::string ends = text.size() > 2 ? std::string{text.front(), text.back()} : "";
  const bool wrapped =
      ends == "[]" || ends == "{}" ||
      (ends == "()" && text.find(',') != std::string::npos && text.find(')') == text.size() - 1);
  return split(wrapped ? text.substr(1, text.size() - 2) : text);
}

}  // namespace

const NpyFile& NpyFiles::at(const std::string& path) { return files_.try_emplace(path, path).first->second; }

Numbers NpyFiles::contents(const std::string& path, const VectorType& format) {
  if (const std::tuple key(path, format.scalar, format.lanes); !fitting_.contains(key)) {
    at(path).require_fit(format);
    fitting_.insert(key);
  }
  return at(path).as(format);
}

Numbers NpyFiles::answer(const std::string& path, const VectorType& format) {
  return at(path).as({at(path).header.type, format.lanes});
}

std::optional<std::string> sizing_file(const UserKernel& user, const std::string& buffer) {
  if (user.arguments.contains(buffer)) return user.arguments.at(buffer);
  if (user.expected.contains(buffer) && !user.reductions.contains(buffer)) return user.expected.at(buffer);
  return std::nullopt;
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

Variables Binder::variables() const {
  const Extent& size = request.spec.size;
  const Extent& local = request.form.local;
  Variables variables;
  const auto add = [&](const std::string& name, const Extent& extent) {
    variables[name] = static_cast<Number>(count_of(extent));
    for (size_t d = 0; d < extent.size(); ++d)
      variables[fmt::format("{}_{}", name, "xyz"[d])] = static_cast<Number>(extent[d]);
  };
  add("size", size);
  if (!local.empty()) {
    Extent groups = size;
    for (size_t d = 0; d < size.size(); ++d) groups[d] = ceil_div(size[d], local[d]);
    add("local", local);
    add("groups", groups);
  }
  for (const auto& [macro, value] : request.spec.params) {
    if (const auto number = literal_value(value)) variables[macro] = *number;
  }
  return variables;
}

Scalar Binder::scalar(const Parameter& parameter) const {
  if (!user.arguments.contains(parameter.name)) {
    throw UsageError(
        fmt::format("the scalar {0} has no value; give --arg {0}=VALUE. The arguments of {1} are {2}",
                    parameter.name, signature.kernel, parameters_text(signature)));
  }
  const VectorType format = format_of(parameter);
  const std::string& given = user.arguments.at(parameter.name);
  const auto refusal = [&](std::string_view why) {
    return UsageError(fmt::format("--arg {}={}: {} {}", parameter.name, given, parameter.type, why));
  };
  const auto texts = lane_texts(given, parameter.type);
  if (texts.size() != 1 && texts.size() != format.lanes) {
    throw refusal(fmt::format("takes {} value{}, with a point for decimals and no commas between thousands",
                              format.lanes, format.lanes == 1 ? "" : "s"));
  }
  Scalar scalar{std::vector<std::byte>(format.bytes())};
  for (uint64_t lane = 0; lane < format.lanes; ++lane) {
    const Number value = evaluate_as(format.scalar, texts[lane % texts.size()], variables());
    const bool fitting = fits(format.scalar, value);
    if (fitting) store_number(format.scalar, scalar.bytes, lane, value);
    if (!fitting || (value != 0 && load_number(format.scalar, scalar.bytes, lane) == 0))
      throw refusal(fmt::format("cannot hold {}", static_cast<double>(value)));
  }
  return scalar;
}

uint64_t Binder::length(const Parameter& parameter, uint64_t otherwise) const {
  const auto given = user.lengths.find(parameter.name);
  const int64_t length =
      given == user.lengths.end() ? static_cast<int64_t>(otherwise) : evaluate(given->second, variables());
  const VectorType format = format_of(parameter);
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
  if (user.arguments.contains(name)) stored = files.contents(user.arguments.at(name), format);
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
  if (stored) {
    array.initial = stored->read;
  } else if (user.reductions.contains(name)) {
    array.initial = [format](void* out, uint64_t /*first*/, uint64_t count) {
      std::memset(out, 0, count * size_of(format.scalar));
    };
  } else {
    array.initial = random_contents(format, reference::Random(request.seed, position), request.count(),
                                    array.rewound ? output_period : UINT64_MAX);
  }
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
