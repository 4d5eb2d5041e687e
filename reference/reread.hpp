// Sums of stretches that go round an array, as in kernels/reread.cl.
#pragma once

#include <algorithm>
#include <cstdint>

#include "reference/random.hpp"
#include "reference/simd.hpp"

namespace clsweep::reference {

// Each word is the difference of two random ones, so that any stretch's sum follows from its ends.
struct Ring {
  Random random;
  uint64_t words = 0;

  [[nodiscard]] uint32_t word(uint64_t i) const { return random.bits(i + 1) - random.bits(i); }

  // Of words [begin, end), whose numbers count on past the end of the array.
  [[nodiscard]] uint32_t sum(uint64_t begin, uint64_t end) const {
    const auto up_to = [&](uint64_t i) {
      return static_cast<uint32_t>(i / words) * (random.bits(words) - random.bits(0)) +
             random.bits(i % words);
    };
    return up_to(end) - up_to(begin);
  }
};

// The hosts' loop: the sum of `count` words from `first` on. All three numbers are whole lines of 16 words.
inline uint32_t add_round(const uint32_t* ring, uint64_t words, uint64_t first, uint64_t count) {
  uint32_t total = 0;
  with_best_isa([&](auto isa) {
    using V = Vector<uint32_t, decltype(isa)>;
    constexpr uint64_t lanes = sizeof(V) / 4;
    constexpr uint64_t at_once = 8;
    V sums[at_once] = {};  // NOLINT(*-avoid-c-arrays): a template argument would lose the vector attribute
    const auto add = [](V& sum, const uint32_t* from) CLSWEEP_INLINE {
      V loaded;
      std::memcpy(&loaded, from, sizeof loaded);
      sum += loaded;
    };
    for (uint64_t at = first, left = count; left > 0; at = 0) {
      const uint64_t end = std::min(at + left, words);
      left -= end - at;
      for (; at + at_once * lanes <= end; at += at_once * lanes) {
#pragma GCC unroll 8
        for (uint64_t k = 0; k < at_once; ++k) add(sums[k], ring + at + k * lanes);
      }
      for (; at < end; at += lanes) add(sums[0], ring + at);
    }
    V all = {};
#pragma GCC unroll 8
    for (const V& sum : sums) all += sum;
    for (uint64_t lane = 0; lane < lanes; ++lane) total += all[lane];
  });
  return total;
}

}  // namespace clsweep::reference
