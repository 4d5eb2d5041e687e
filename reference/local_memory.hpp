// The sums of kernels/local_memory.cl.
#pragma once

#include <array>
#include <cstdint>

#include "reference/random.hpp"

namespace clsweep::reference {

class BankedSums {
 public:
  static constexpr uint32_t banks = 32;
  static constexpr uint32_t loads_per_step = 32;
  static constexpr uint32_t starts = 1024;
  static constexpr uint32_t table_words = starts + banks * loads_per_step;

  BankedSums(const Random& words, uint64_t steps) {
    for (uint32_t start = 0; start < starts; ++start) {
      for (uint32_t shift = 0; shift < banks; ++shift) {
        uint32_t column = 0;
        for (uint32_t row = 0; row < loads_per_step; ++row) column += words.bits(start + shift + banks * row);
        sums_[start] += column * static_cast<uint32_t>((steps + banks - 1 - shift) / banks);
      }
    }
  }

  [[nodiscard]] uint32_t element(uint64_t i, uint32_t conflict) const { return sums_[i * conflict % starts]; }

 private:
  std::array<uint32_t, starts> sums_{};
};

}  // namespace clsweep::reference
