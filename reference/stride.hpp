// The reads of kernels/stride.cl.
#pragma once

#include <algorithm>
#include <cstdint>

#include "reference/random.hpp"
#include "reference/simd.hpp"

namespace clsweep::reference {

// Every pattern makes a read for each line of the array, or more, so that no cache can hold them.
struct Strided {
  static constexpr uint64_t line_words = 16;

  uint64_t words = 0;
  uint64_t stride = 0;  // 0: at random
  uint64_t reads_per_group = 1;

  [[nodiscard]] uint64_t reads_per_pass() const { return words / (stride == 0 ? line_words : stride); }
  [[nodiscard]] uint64_t passes() const { return std::max<uint64_t>(stride / line_words, 1); }
  [[nodiscard]] uint64_t groups_per_pass() const {
    return (reads_per_pass() + reads_per_group - 1) / reads_per_group;
  }
  [[nodiscard]] uint64_t groups() const { return passes() * groups_per_pass(); }

  // The sum of word(i) over one group's reads. It is both the right answer and the hosts' loop.
  template <class Word>
  [[nodiscard]] uint32_t total(uint64_t group, const Word& word) const {
    const uint64_t first = group % groups_per_pass() * reads_per_group;
    const uint64_t end = std::min(first + reads_per_group, reads_per_pass());
    const uint64_t offset = group / groups_per_pass() * line_words;
    uint32_t result = 0;
    with_best_isa([&](auto /*isa*/) {
      uint32_t sum = 0;
      if (stride == 0) {
        for (uint64_t r = first; r < end; ++r) sum += word(scramble(static_cast<uint32_t>(r)) * words >> 32);
      } else if (stride == 1) {
        for (uint64_t r = first; r < end; ++r) sum += word(r);
      } else {
        for (uint64_t r = first; r < end; ++r) sum += word(offset + r * stride);
      }
      result = sum;
    });
    return result;
  }
};

}  // namespace clsweep::reference
