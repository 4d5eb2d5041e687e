// IEEE half precision in software: GCC 12 has no _Float16 on every target.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace clsweep::reference {

// The nearest half, ties to even, as a double. Does not overflow to infinity.
inline double round_to_half(double value) {
  // Adding a number 2^42 times as large makes the addition itself round at the 11th bit.
  const uint64_t exponent = std::bit_cast<uint64_t>(value) & 0x7FF0000000000000U;
  const double shift = std::fmax(std::bit_cast<double>(exponent), 0x1p-14) * 0x1.8p42;
  return std::copysign(value + shift - shift, value);
}

// The same toward zero.
inline double truncate_to_half(double value) {
  const uint64_t exponent = std::bit_cast<uint64_t>(value) & 0x7FF0000000000000U;
  const double last_bit = std::fmax(std::bit_cast<double>(exponent), 0x1p-14) * 0x1p-10;
  return std::trunc(value / last_bit) * last_bit;
}

// What a device without subnormals may make of one. OpenCL leaves the choice open.
enum class Subnormals { kept, signed_zero, positive_zero, zero_when_read };

struct HalfArithmetic {
  bool toward_zero = false;
  Subnormals subnormals = Subnormals::kept;

  [[nodiscard]] double operand(double value) const {
    return subnormals == Subnormals::zero_when_read && std::abs(value) < 0x1p-14 ? 0 : value;
  }

  [[nodiscard]] double result(double exact) const {
    if (std::abs(exact) < 0x1p-14) {
      if (subnormals == Subnormals::signed_zero) return std::copysign(0.0, exact);
      if (subnormals == Subnormals::positive_zero) return 0;
    }
    return toward_zero ? truncate_to_half(exact) : round_to_half(exact);
  }
};

struct Half {
  uint16_t bits = 0;

  static Half of(double value) {
    const double size = std::abs(round_to_half(value));
    const unsigned sign = std::signbit(value) ? 0x8000 : 0;
    if (!(size <= 65504)) return {static_cast<uint16_t>(sign | (std::isnan(value) ? 0x7E00 : 0x7C00))};
    // Scaled so that a float's exponent field is a half's, subnormals included.
    const auto scaled = static_cast<float>(size * 0x1p-112);
    return {static_cast<uint16_t>(sign | std::bit_cast<uint32_t>(scaled) >> 13)};
  }

  [[nodiscard]] double value() const {
    const uint32_t size = bits & 0x7FFFU;
    const double finite = static_cast<double>(std::bit_cast<float>(size << 13)) * 0x1p112;
    const double magnitude = size > 0x7C00 ? NAN : size == 0x7C00 ? INFINITY : finite;
    return bits == size ? magnitude : -magnitude;
  }
};

}  // namespace clsweep::reference
