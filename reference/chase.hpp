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
  [[nodiscard]] uint32_t next(uint32_t at) const {
    uint32_t line = at >> line_shift_;
    do {
      line = (line * multiplier + increment_) & mask_;
    } while (line >= lines_);
    return line << line_shift_;
  }

  [[nodiscard]] uint32_t word(uint64_t i) const {
    return i >> line_shift_ << line_shift_ == i ? next(static_cast<uint32_t>(i)) : random_.bits(i);
  }

 private:
  static constexpr uint32_t multiplier = 0x9E3779B5;  // the period is full if this is 5 modulo 8

  uint32_t lines_;
  int line_shift_;
  uint32_t mask_;
  Random random_;
  uint32_t increment_;
};

}  // namespace clsweep::reference
