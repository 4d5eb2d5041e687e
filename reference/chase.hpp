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

// A linear congruential generator of full period visits every number below a power of two. Those past the
// last line are passed over.
class Chain {
 public:
  Chain(uint32_t lines, uint32_t line_words, uint64_t seed)
      : lines_(lines),
        line_shift_(std::countr_zero(line_words)),
        mask_(std::bit_ceil(lines) - 1),
        random_(seed, 0),
        increment_(random_.bits(0) | 1) {}

  // From the index of one line's first word to that of the next line.
  [[nodiscard]] uint32_t next(uint32_t at) const { return first_line_from(step(at >> line_shift_)); }

  [[nodiscard]] uint32_t word(uint64_t i) const {
    return i >> line_shift_ << line_shift_ == i ? next(static_cast<uint32_t>(i)) : random_.bits(i);
  }

  // Walkers start evenly spaced, so that none finds the lines of the one ahead of it in a cache.
  [[nodiscard]] uint32_t start(uint64_t walker, uint64_t walkers) const {
    uint32_t line = 0;
    uint32_t factor = multiplier;
    uint32_t term = increment_;
    for (uint64_t jump = (mask_ + uint64_t{1}) * walker / walkers; jump > 0; jump /= 2) {
      if (jump % 2 == 1) line = line * factor + term;
      term *= factor + 1;
      factor *= factor;
    }
    return first_line_from(line & mask_);
  }

 private:
  static constexpr uint32_t multiplier = 0x9E3779B5;  // the period is full if this is 5 modulo 8

  [[nodiscard]] uint32_t step(uint32_t line) const { return (line * multiplier + increment_) & mask_; }

  [[nodiscard]] uint32_t first_line_from(uint32_t line) const {
    while (line >= lines_) line = step(line);
    return line << line_shift_;
  }

  uint32_t lines_;
  int line_shift_;
  uint32_t mask_;
  Random random_;
  uint32_t increment_;
};

}  // namespace clsweep::reference
