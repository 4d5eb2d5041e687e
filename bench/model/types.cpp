#include "model/types.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "model/text.hpp"
#include "reference/half.hpp"

namespace clsweep {
namespace {

// Calls body(T{}) with the C++ type that stores `type`.
template <class Body>
auto with_storage(Type type, const Body& body) {
  const uint64_t bytes = size_of(type);
  const bool is_signed = info_of(type).kind == 'i';
  if (is_float(type)) return bytes == 2 ? body(reference::Half{}) : bytes == 4 ? body(0.0F) : body(0.0);
  if (bytes == 1) return is_signed ? body(int8_t{}) : body(uint8_t{});
  if (bytes == 2) return is_signed ? body(int16_t{}) : body(uint16_t{});
  if (bytes == 4) return is_signed ? body(int32_t{}) : body(uint32_t{});
  return is_signed ? body(int64_t{}) : body(uint64_t{});
}

}  // namespace

std::optional<Type> type_with(char kind, uint64_t bytes) {
  for (const TypeInfo& info : type_table) {
    if (info.kind == kind && kind != matrix_float && info.bytes == bytes) return from_name<Type>(info.name);
  }
  return std::nullopt;
}

std::optional<VectorType> vector_type(std::string_view opencl_name) {
  for (const TypeInfo& info : type_table) {
    if (info.kind == matrix_float || !opencl_name.starts_with(info.opencl_name)) continue;
    const std::string_view lanes = opencl_name.substr(std::strlen(info.opencl_name));
    if (contains(std::array{"", "2", "3", "4", "8", "16"}, lanes)) {
      return VectorType{*from_name<Type>(info.name), to_unsigned(lanes).value_or(1)};
    }
  }
  return std::nullopt;
}

Number load_number(Type type, std::span<const std::byte> scalars, uint64_t index) {
  Number value = 0;
  load_numbers(type, scalars.subspan(index * size_of(type)), {&value, 1});
  return value;
}

void load_numbers(Type type, std::span<const std::byte> scalars, std::span<Number> out) {
  with_storage(type, [&]<class T>(T value) {
    for (size_t index = 0; index < out.size(); ++index) {
      std::memcpy(&value, &scalars[index * sizeof value], sizeof value);
      if constexpr (std::is_class_v<T>) {
        out[index] = value.value();
      } else {
        out[index] = static_cast<Number>(value);
      }
    }
  });
}

void store_number(Type type, std::span<std::byte> scalars, uint64_t index, Number value) {
  with_storage(type, [&]<class T>(T stored) {
    if constexpr (std::is_class_v<T>) {
      stored = T::of(static_cast<double>(value));
    } else {
      stored = static_cast<T>(value);
    }
    std::memcpy(&scalars[index * sizeof stored], &stored, sizeof stored);
  });
}

bool fits(Type type, Number value) {
  if (is_float(type)) {
    return !std::isfinite(value) || size_of(type) == 8 ||
           std::abs(value) <= (size_of(type) == 2 ? 65504 : 0x1.fffffep127);
  }
  const Number end =
      std::ldexp(Number{1}, static_cast<int>(8 * size_of(type)) - (info_of(type).kind == 'i' ? 1 : 0));
  return value == std::floor(value) && value < end && value >= (info_of(type).kind == 'i' ? -end : 0);
}

std::string number_text(Type type, Number value) {
  if (type == Type::f32) return fmt::format("{}", static_cast<float>(value));
  return is_float(type) ? fmt::format("{}", static_cast<double>(value)) : fmt::format("{:.0f}", value);
}

}  // namespace clsweep
