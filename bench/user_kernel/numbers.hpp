// Numbers whose type is known only at run time. They are read a stretch at a time, so that no check copies a
// whole buffer.
#pragma once

#include <vector>

#include "model/job.hpp"
#include "model/types.hpp"

namespace clsweep {

// The scalars of a buffer, in this machine's byte order.
struct Numbers {
  VectorType format;
  uint64_t count = 0;
  Generator read;

  // `bytes` must outlive the result.
  static Numbers in_memory(const VectorType& format, std::span<const std::byte> bytes);

  // The fourth lane of a vector of 3 may hold anything, and comes out as 0.
  [[nodiscard]] std::vector<Number> load(uint64_t first, uint64_t length) const;
};

// Some of them as doubles, which are many times quicker to work with than a Number. Padding comes out as 0.
struct Doubles {
  static constexpr uint64_t longest = 8 * KiB;

  Doubles(const Numbers& numbers, uint64_t first, uint64_t length);

  std::array<std::byte, longest * sizeof(double)> bytes;
  std::array<double, longest> values;
  bool is_exact;  // not for 64-bit integers
};

// Calls visit(first, length) for stretches that cover [0, count), on all cores.
void in_stretches(uint64_t count, const std::function<void(uint64_t, uint64_t)>& visit);

// What a launch has left in a buffer.
struct Survey {
  uint64_t count = 0;  // of the values that differ from the buffer's first contents, as are the next three
  uint64_t zeros = 0;
  uint64_t nans = 0;
  uint64_t infinities = 0;

  // The mean size of those values, without zeros and outliers. 0 if there are none.
  double typical = 0;

  // The size of the large ones among them, without outliers: the median or, up to 1, the top tenth's least.
  double bulk = 0;

  // How far those values have moved, as a share of their size.
  double change = 0;

  double largest = 0;  // finite size in the whole buffer
};

// Without `start`, every value counts.
Survey survey(const Numbers& values, const Numbers* start);

}  // namespace clsweep
