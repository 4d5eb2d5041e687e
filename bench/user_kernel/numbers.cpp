#include "user_kernel/numbers.hpp"

#include <cmath>
#include <cstring>

#include "reference/half.hpp"

namespace clsweep {
namespace {

// Calls body(T{}) with the C++ type of the format.
template <class Body>
auto with_format(const NumberFormat& format, const Body& body) {
  const bool is_signed = format.kind == 'i';
  if (format.kind == 'f')
    return format.bytes == 2 ? body(reference::Half{}) : format.bytes == 4 ? body(0.0F) : body(0.0);
  if (format.bytes == 1) return is_signed ? body(int8_t{}) : body(uint8_t{});
  if (format.bytes == 2) return is_signed ? body(int16_t{}) : body(uint16_t{});
  if (format.bytes == 4) return is_signed ? body(int32_t{}) : body(uint32_t{});
  return is_signed ? body(int64_t{}) : body(uint64_t{});
}

}  // namespace

Number load_number(const NumberFormat& format, std::span<const std::byte> scalars, uint64_t index) {
  return with_format(format, [&]<class T>(T value) -> Number {
    std::memcpy(&value, &scalars[index * sizeof value], sizeof value);
    if constexpr (std::is_class_v<T>) {
      return value.value();
    } else {
      return static_cast<Number>(value);
    }
  });
}

void store_number(const NumberFormat& format, std::span<std::byte> scalars, uint64_t index, Number value) {
  with_format(format, [&]<class T>(T stored) {
    if constexpr (std::is_class_v<T>) {
      stored = T::of(static_cast<double>(value));
    } else {
      stored = static_cast<T>(value);
    }
    std::memcpy(&scalars[index * sizeof stored], &stored, sizeof stored);
  });
}

bool fits(const NumberFormat& format, Number value) {
  if (format.kind == 'f') {
    return !std::isfinite(value) || format.bytes == 8 ||
           std::abs(value) <= (format.bytes == 2 ? 65504 : 0x1.fffffep127);
  }
  const Number end = std::ldexp(Number{1}, static_cast<int>(8 * format.bytes) - (format.kind == 'i' ? 1 : 0));
  return value == std::floor(value) && value < end && value >= (format.kind == 'i' ? -end : 0);
}

bool Tolerance::admits(Number got, Number expected) const {
  if (std::isnan(got) || std::isnan(expected)) return std::isnan(got) && std::isnan(expected);
  if (std::isinf(got) || std::isinf(expected)) return got == expected;
  return std::abs(got - expected) <= absolute + relative * std::abs(expected);
}

// Room for fusing, reordering and the few units in the last place that OpenCL's functions may be off.
Tolerance default_tolerance(const NumberFormat& format) {
  if (format.kind != 'f') return {};
  return format.bytes == 2   ? Tolerance{1e-2, 1e-3}
         : format.bytes == 4 ? Tolerance{1e-4, 1e-6}
                             : Tolerance{1e-10, 1e-12};
}

}  // namespace clsweep
