// Numbers whose type is known only at run time.
#pragma once

#include <span>

#include "model/signature.hpp"

namespace clsweep {

// Wide enough for every 64-bit integer on x86 and on 64-bit Arm.
using Number = long double;

// Scalars of one format, in this machine's byte order.
struct Numbers {
  NumberFormat format;
  std::vector<std::byte> bytes;

  [[nodiscard]] uint64_t count() const { return bytes.size() / format.bytes; }
};

Number load_number(const NumberFormat& format, std::span<const std::byte> scalars, uint64_t index);
void store_number(const NumberFormat& format, std::span<std::byte> scalars, uint64_t index, Number value);

// Whether storing the value loses no more than a float's rounding.
bool fits(const NumberFormat& format, Number value);

struct Tolerance {
  double relative = 0;
  double absolute = 0;

  // |got - expected| <= absolute + relative * |expected|. A NaN matches only a NaN.
  [[nodiscard]] bool admits(Number got, Number expected) const;
};

// Exact for integers.
Tolerance default_tolerance(const NumberFormat& format);

}  // namespace clsweep
