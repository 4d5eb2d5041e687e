// Checks every element of a product in a time that grows only with its size (Freivalds' method).
#pragma once

#include <cmath>
#include <span>

#include "reference/gemm.hpp"

namespace clsweep::reference {

// For a random column r, c * r must equal a * (b * r), in integers modulo 2^64. r is odd throughout, so one
// wrong element in a row always shows. Several, each off by at most 2^25, cancel with a chance of at most
// 2^-38.
class Projection {
 public:
  Projection(const Gemm& shape, uint64_t seed) : column_(shape.width) {
    const Random random(seed, 2);
    for (uint64_t x = 0; x < shape.width; ++x)
      column_[x] = uint64_t{random.bits(2 * x)} << 32 | random.bits(2 * x + 1) | 1;
    expected_ = times(shape, shape.a, shape.height, times(shape, shape.b, shape.inner, column_));
  }

  // The rows of c that hold a wrong element, in order.
  template <class T>
  [[nodiscard]] std::vector<uint64_t> wrong_rows(const T* c) const {
    const uint64_t width = column_.size();
    std::vector<uint8_t> right(expected_.size());
#pragma omp parallel for schedule(guided)
    for (uint64_t y = 0; y < expected_.size(); ++y) {
      uint64_t sum = 0;
      bool whole = true;
      for (uint64_t x = 0; x < width; ++x) {
        const T element = c[y * width + x];
        const auto number = static_cast<int32_t>(std::abs(element) <= 0x1p24F ? element : T{0});
        whole &= same_bits(static_cast<T>(number), element);
        sum += static_cast<uint64_t>(number) * column_[x];
      }
      right[y] = whole && sum == expected_[y];
    }
    std::vector<uint64_t> rows;
    for (uint64_t y = 0; y < right.size(); ++y) {
      if (right[y] == 0) rows.push_back(y);
    }
    return rows;
  }

  // Tells -0 from 0, and takes a NaN for no number.
  template <class T>
  static bool same_bits(T x, T y) {
    using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    return std::bit_cast<Bits>(x) == std::bit_cast<Bits>(y);
  }

 private:
  static std::vector<uint64_t> times(const Gemm& shape, const Random& matrix, uint64_t rows,
                                     const std::vector<uint64_t>& column) {
    std::vector<uint64_t> product(rows);
#pragma omp parallel for schedule(guided)
    for (uint64_t y = 0; y < rows; ++y) {
      uint64_t sum = 0;
      for (uint64_t x = 0; x < column.size(); ++x)
        sum += static_cast<uint64_t>(shape.input(matrix, y * column.size() + x)) * column[x];
      product[y] = sum;
    }
    return product;
  }

  std::vector<uint64_t> column_;
  std::vector<uint64_t> expected_;
};

}  // namespace clsweep::reference
