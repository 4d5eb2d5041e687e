// The picture that kernels/image.cl reads, and the sums that it writes.
#pragma once

#include <algorithm>
#include <bit>

#include "reference/random.hpp"
#include "reference/simd.hpp"

namespace clsweep::reference {

// A sum covers `items` pixels of a column, `pitch` rows apart.
struct ImageSums {
  Random random;
  uint64_t width = 0;
  uint64_t height = 0;
  uint64_t items = 1;
  uint64_t pitch = 1;

  // Neither subnormal nor NaN, which are the floats that a texture unit may change.
  [[nodiscard]] float channel(uint64_t i) const { return random.bounded<float>(i); }

  [[nodiscard]] uint64_t rows() const {
    return height / (pitch * items) * pitch + std::min(height % (pitch * items), pitch);
  }

  // The weighted sum of the bits of one pixel's channels.
  [[nodiscard]] uint32_t checksum(uint64_t pixel) const {
    const auto bits = [&](uint64_t k) { return std::bit_cast<uint32_t>(channel(4 * pixel + k)); };
    return bits(0) + 3 * bits(1) + 5 * bits(2) + 7 * bits(3);
  }

  // The sums [x, x + count) of their row y.
  void write_row(uint32_t* out, uint64_t x, uint64_t y, uint64_t count) const {
    std::fill_n(out, count, 0);
    const uint64_t top = y / pitch * pitch * items + y % pitch;
    for (uint64_t row = top; row < std::min(top + items * pitch, height); row += pitch) {
      with_best_isa([&, picture = *this, first = row * width + x](auto /*isa*/) {
#pragma omp simd
        for (uint64_t k = 0; k < count; ++k) out[k] += picture.checksum(first + k);
      });
    }
  }
};

}  // namespace clsweep::reference
