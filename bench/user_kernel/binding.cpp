#include "user_kernel/binding.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "reference/random.hpp"

namespace clsweep {
namespace {

constexpr uint64_t guard_bytes = 64 * KiB;

// Floats lie in [0, 1), so that sums do not cancel. Integers lie below 100 and below the range's size,
// so that they can serve as indices.
Generator random_contents(VectorType format, reference::Random random, uint64_t size) {
  return [=](void* out, uint64_t first, uint64_t count) {
    const std::span scalars(static_cast<std::byte*>(out), count * size_of(format.scalar));
    for (uint64_t k = 0; k < count; ++k) {
      const Number whole = random.bits(first + k) % std::min<uint64_t>(size, 100);
      store_number(format.scalar, scalars, k,
                   is_float(format.scalar) ? random.unit<float>(first + k) : whole);
    }
  };
}

Generator stored_contents(std::shared_ptr<const Numbers> numbers) {
  return [numbers = std::move(numbers)](void* out, uint64_t first, uint64_t count) {
    std::memcpy(out, &numbers->bytes[first * size_of(numbers->format.scalar)],
                count * size_of(numbers->format.scalar));
  };
}

}  // namespace

const NpyArray& NpyFiles::at(const std::string& path) {
  if (!files_.contains(path)) files_[path] = parse_npy(read_file(path, max_buffer_bytes + MiB), path);
  return files_[path];
}

std::shared_ptr<const Numbers> NpyFiles::for_buffer(const std::string& path, const VectorType& format,
                                                    bool convert) {
  auto& cached = buffers_[fmt::format("{} {} {} {}", path, name_of(format.scalar), format.lanes, convert)];
  if (cached) return cached;
  const NpyArray& file = at(path);
  const Numbers& from = file.numbers;
  // Rows of three become vectors of three, each followed by its padding.
  const bool add_padding = format.lanes == 3 && !(file.shape.size() > 1 && file.shape.back() == 4);
  if (convert && from.count() % (add_padding ? 3 : format.stored_lanes()) != 0) {
    throw UsageError(fmt::format("'{}' has {} values, which do not make whole vectors of {}", path,
                                 from.count(), format.lanes));
  }
  Numbers to{convert ? format : VectorType{from.format.scalar, format.lanes}};
  to.bytes.resize((add_padding ? ceil_div(from.count(), 3) * 4 : from.count()) * size_of(to.format.scalar));
  for (uint64_t index = 0; index < from.count(); ++index) {
    const Number value = load_number(from.format.scalar, from.bytes, index);
    if (!fits(to.format.scalar, value)) {
      throw UsageError(fmt::format(
          "'{}' holds {} at index {}, which the argument's type cannot hold; save it in that type", path,
          static_cast<double>(value), index));
    }
    store_number(to.format.scalar, to.bytes, add_padding ? index + index / 3 : index, value);
  }
  return cached = std::make_shared<const Numbers>(std::move(to));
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
    variables[name] = static_cast<int64_t>(count_of(extent));
    for (size_t d = 0; d < extent.size(); ++d)
      variables[fmt::format("{}_{}", name, "xyz"[d])] = static_cast<int64_t>(extent[d]);
  };
  add("size", size);
  if (!local.empty()) {
    Extent groups = size;
    for (size_t d = 0; d < size.size(); ++d) groups[d] = ceil_div(size[d], local[d]);
    add("local", local);
    add("groups", groups);
  }
  for (const auto& [macro, value] : request.spec.params) {
    if (const auto number = to_double(value); number && fits(Type::i64, *number))
      variables[macro] = static_cast<int64_t>(*number);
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
  const auto texts = split(given);
  if (texts.size() != 1 && texts.size() != format.lanes) {
    throw refusal(fmt::format("takes {} value{}, with a point for decimals", format.lanes,
                              format.lanes == 1 ? "" : "s"));
  }
  Scalar scalar{std::vector<std::byte>(format.bytes())};
  for (uint64_t lane = 0; lane < format.lanes; ++lane) {
    const std::string& text = texts[lane % texts.size()];
    const auto whole = lower(text).starts_with("0x") ? to_unsigned(text.substr(2), 16) : to_unsigned(text);
    const auto real = to_double(text.ends_with('f') ? text.substr(0, text.size() - 1) : text);
    const Number value = whole  ? static_cast<Number>(*whole)
                         : real ? *real
                                : static_cast<Number>(evaluate(text, variables()));
    if (!fits(format.scalar, value)) throw refusal(fmt::format("cannot hold {}", static_cast<double>(value)));
    store_number(format.scalar, scalar.bytes, lane, value);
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
  const auto stored =
      user.arguments.contains(name) ? files.for_buffer(user.arguments.at(name), format, true) : nullptr;
  const bool sized_by_answer = !stored && user.expected.contains(name) && !user.reductions.contains(name);
  const auto sizing = sized_by_answer ? files.for_buffer(user.expected.at(name), format, false) : stored;
  array.length = length(parameter, sizing ? sizing->count() / format.stored_lanes() : request.count()) *
                 format.stored_lanes();
  if (stored && stored->count() < array.length) {
    throw UsageError(fmt::format("'{}' has {} values, but --length {} asks for {}", user.arguments.at(name),
                                 stored->count(), name, array.length));
  }
  if (stored) {
    array.initial = stored_contents(stored);
  } else if (user.reductions.contains(name)) {
    array.initial = [format](void* out, uint64_t /*first*/, uint64_t count) {
      std::memset(out, 0, count * size_of(format.scalar));
    };
  } else {
    array.initial = random_contents(format, reference::Random(request.seed, position), request.count());
  }
  return array;
}

Argument Binder::bind(const Parameter& parameter, uint32_t position) const {
  if (parameter.is_buffer()) return buffer(parameter, position);
  if (parameter.space == "private") return scalar(parameter);
  const VectorType format = format_of(parameter);
  return LocalMemory{length(parameter, count_of(request.form.local)) * format.bytes()};
}

}  // namespace clsweep
