#pragma once

#include <cmath>
#include <cstdint>

namespace clsweep::reference {

struct Sum {
  template <class T>
  static T term(T a) {
    return a;
  }
};

// Adds multiples of 2^-53 in [0, 1) without rounding, as two integers.
struct ExactSum {
  uint64_t coarse = 0;  // units of 2^-24
  uint64_t fine = 0;    // units of 2^-53

  void add(double value) {
    const auto whole = static_cast<int32_t>(value * 0x1p24);
    coarse += static_cast<uint64_t>(whole);
    fine += static_cast<uint64_t>(static_cast<int32_t>((value * 0x1p24 - whole) * 0x1p29));
  }

  ExactSum& operator+=(const ExactSum& other) {
    fine += other.fine;
    coarse += other.coarse + (fine >> 29);
    fine &= (1U << 29) - 1;
    return *this;
  }

  [[nodiscard]] double relative_error(double total) const {
    const double large = static_cast<double>(coarse) * 0x1p-24;
    const double small = static_cast<double>(fine) * 0x1p-53;
    return large + small == 0 ? 0 : std::abs(total - large - small) / (large + small);
  }
};

}  // namespace clsweep::reference
