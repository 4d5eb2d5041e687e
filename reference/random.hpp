// Seeded inputs. Element i is a hash of i, so any piece of an array can be made again, by any thread,
// without keeping a copy.
#pragma once

#include <cstdint>
#include <type_traits>

namespace clsweep::reference {

constexpr uint32_t scramble(uint32_t x) {
  x = (x ^ x >> 16) * 0x85EBCA6BU;
  x = (x ^ x >> 13) * 0xC2B2AE35U;
  return x ^ x >> 16;
}

class Random {
 public:
  // Each array of a workload has its own stream.
  constexpr Random(uint64_t seed, uint32_t stream)
      : key_(scramble(scramble(static_cast<uint32_t>(seed) + 0x9E3779B9U * (stream + 1)) +
                      static_cast<uint32_t>(seed >> 32))) {}

  [[nodiscard]] constexpr uint32_t bits(uint64_t i) const {
    return scramble((static_cast<uint32_t>(i) ^ key_) + 0x9E3779B9U * static_cast<uint32_t>(i >> 32));
  }

  // Odd, so never zero, and `Bits` wide with the sign. Floats are scaled into (-1, 1).
  template <class T, int Bits>
  [[nodiscard]] constexpr T odd(uint64_t i) const {
    const int32_t value = static_cast<int32_t>(bits(i)) >> (32 - Bits) | 1;
    if constexpr (std::is_integral_v<T>) return value;
    return static_cast<T>(value) / static_cast<T>(1U << (Bits - 1));
  }

  // Integer products do not overflow, and three times a float is exact, fused or not.
  template <class T>
  [[nodiscard]] constexpr T bounded(uint64_t i) const {
    return odd < T, std::is_integral_v<T> ? 16 : sizeof(T) == 4 ? 23 : 32 > (i);
  }

  // Float products are exact, fused or not, and 2^18 integer products add up without overflow.
  template <class T>
  [[nodiscard]] constexpr T coarse(uint64_t i) const {
    return odd < T, std::is_integral_v<T> ? 7 : 13 > (i);
  }

  // In [0, 1), with every bit of the significand in use.
  template <class T>
  [[nodiscard]] constexpr T unit(uint64_t i) const {
    const T coarse = static_cast<T>(static_cast<int32_t>(bits(i) >> 8)) * static_cast<T>(0x1p-24);
    if constexpr (sizeof(T) == 4) return coarse;
    return coarse + static_cast<T>(static_cast<int32_t>(scramble(bits(i)) >> 3)) * static_cast<T>(0x1p-53);
  }

 private:
  uint32_t key_;
};

}  // namespace clsweep::reference
