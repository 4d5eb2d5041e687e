// The chain of kernels/chase.cl: one cycle through all lines, in an order that no prefetcher can follow.
#pragma once

#include <bit>
#include <cstdint>

#include "reference/random.hpp"

namespace clsweep::reference {

constexpr uint64_t loads_per_step = 8;

struct Walk {
  uint32_t at = 0;
  uint32_t sum = 0;  // shows the number of steps, which the place alone does not in a short cycle
};

template <class Next>
Walk walk(uint32_t from, uint64_t steps, const Next& next) {
  Walk done{from};
  for (uint64_t step = 0; step < steps; ++step) {
#pragma GCC unroll 8
    for (uint64_t load = 0; load < loads_per_step; ++load) done.at = next(done.at);
    done.sum += done.at + 1;
  }
  return done;
}

// A linear congruential generator of full period visits every number below a power of two. Its every 32nd
// numbers lie a fixed stride apart, which a prefetcher would follow in an unrolled loop, so their bits are
// mixed to give the lines. Those past the last line are passed over.
class Chain {
 public:
  Chain(uint32_t lines, uint32_t line_words, uint64_t seed)
      : lines_(lines),
        line_shift_(std::countr_zero(line_words)),
        mask_(std::bit_ceil(lines) - 1),
        half_(static_cast<uint32_t>(std::popcount(mask_) + 1) / 2),
        random_(seed, 0),
        increment_(random_.bits(0) | 1) {}

  // From the index of one line's first word to that of the next line.
  [[nodiscard]] uint32_t next(uint32_t at) const {
    uint32_t number = mixed(at >> line_shift_, unmixer);
    uint32_t line = 0;
    do {
      number = (number * multiplier + increment_) & mask_;
      line = mixed(number, mixer);
    } while (line >= lines_);
    return line << line_shift_;
  }

  [[nodiscard]] uint32_t word(uint64_t i) const {
    return i >> line_shift_ << line_shift_ == i ? next(static_cast<uint32_t>(i)) : random_.bits(i);
  }

 private:
  static constexpr uint32_t multiplier = 0x9E3779B5;  // the period is full if this is 5 modulo 8
  static constexpr uint32_t mixer = 0x85EBCA6B;
  static constexpr uint32_t unmixer = 0xA5CB9243;
  static_assert(mixer * unmixer == 1);

  // Each of the two factors undoes the other.
  [[nodiscard]] uint32_t mixed(uint32_t x, uint32_t factor) const {
    x = (x ^ x >> half_) * factor & mask_;
    return x ^ x >> half_;
  }

  uint32_t lines_;
  int line_shift_;
  uint32_t mask_;
  uint32_t half_;  // of the mask's bits, rounded up
  Random random_;
  uint32_t increment_;
};

}  // namespace clsweep::reference
