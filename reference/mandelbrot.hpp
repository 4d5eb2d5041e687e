#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "reference/simd.hpp"

namespace clsweep::reference {

// The whole set, centred in a picture with square pixels.
template <class T>
struct Mandelbrot {
  static constexpr int32_t limit = 256;
  static constexpr uint64_t ops_per_iteration = 10;  // four multiply-adds, an add and a multiply

  T pitch;
  T left;
  T top;

  Mandelbrot(uint64_t width, uint64_t height)
      : pitch(std::max(T{3} / static_cast<T>(width), T{2.5} / static_cast<T>(height))),
        left(T{-0.75} - pitch * static_cast<T>(width) / 2),
        top(-pitch * static_cast<T>(height) / 2) {}

  // One iteration. Returns whether the point is still inside.
  static bool advance(T& x, T& y, T cx, T cy) {
    const T next_x = std::fma(x, x, std::fma(-y, y, cx));
    y = std::fma(x + x, y, cy);
    x = next_x;
    return std::fma(x, x, y * y) <= 4;
  }

  [[nodiscard]] int32_t element(uint64_t column, uint64_t row) const {
    const T cx = std::fma(static_cast<T>(column), pitch, left);
    const T cy = std::fma(static_cast<T>(row), pitch, top);
    T x = 0;
    T y = 0;
    int32_t iterations = 1;
    while (advance(x, y, cx, cy) && iterations < limit) ++iterations;
    return iterations;
  }

  // The hosts' loop: neighbouring pixels iterate together until the last has escaped.
  void write_row(int32_t* out, uint64_t column, uint64_t row, uint64_t count) const {
    with_best_isa([&](auto isa) {
      constexpr size_t lanes = 2 * decltype(isa)::bytes / sizeof(T);
      const T cy = std::fma(static_cast<T>(row), pitch, top);
      for (uint64_t done = 0; done < count; done += lanes) {
        std::array<T, lanes> cx{}, x{}, y{};
        std::array<int32_t, lanes> iterations{}, inside{};
        for (size_t k = 0; k < lanes; ++k) cx[k] = std::fma(static_cast<T>(column + done + k), pitch, left);
        inside.fill(1);
        for (int32_t step = 0, any = 1; any != 0 && step < limit; ++step) {
          any = 0;
          for (size_t k = 0; k < lanes; ++k) {
            iterations[k] += inside[k];
            inside[k] &= static_cast<int32_t>(advance(x[k], y[k], cx[k], cy));
            any |= inside[k];
          }
        }
        std::copy_n(iterations.begin(), std::min<uint64_t>(lanes, count - done), out + done);
      }
    });
  }
};

}  // namespace clsweep::reference
