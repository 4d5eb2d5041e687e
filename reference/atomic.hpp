// The counters of kernels/atomic.cl.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "reference/random.hpp"

namespace clsweep::reference {

// Of n work-items, each `sharers` in a row add to the same counter.
struct Counters {
  Random values;
  uint64_t n = 0;
  uint64_t sharers = 1;

  // Odd, so that every lost addition changes the sum.
  [[nodiscard]] uint32_t value(uint64_t i) const { return values.bits(i) | 1; }

  [[nodiscard]] uint32_t after(uint64_t steps, uint64_t counter) const {
    uint32_t sum = 0;
    for (uint64_t i = counter * sharers; i < std::min((counter + 1) * sharers, n); ++i) sum += value(i);
    return sum * static_cast<uint32_t>(steps);
  }

  // The hosts' loop.
  void add(const uint32_t* in, uint32_t* counters, uint64_t steps, uint64_t begin, uint64_t end) const {
    for (uint64_t i = begin; i < end; ++i) {
      const std::atomic_ref<uint32_t> counter(counters[i / sharers]);
      const uint32_t x = in[i];
      for (uint64_t step = 0; step < steps; ++step) counter.fetch_add(x, std::memory_order_relaxed);
    }
  }
};

}  // namespace clsweep::reference
