// The memory test's patterns, and the tally in which loops and kernels count the words that are wrong.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "reference/random.hpp"
#include "reference/simd.hpp"

namespace clsweep::reference {

// kernels/health.cl has the same layout.
struct Tally {
  struct Example {
    uint32_t index = 0;
    uint32_t expected = 0;
    uint32_t found = 0;

    bool operator==(const Example&) const = default;
  };

  uint32_t witnesses = 0;  // grows with the work done, and so shows that the check itself ran
  uint32_t bad = 0;
  uint32_t offered = 0;  // examples, of which the first few are kept
  std::array<Example, 8> examples;

  bool operator==(const Tally&) const = default;

  // From any thread.
  void note(const Example& example) {
    ++std::atomic_ref(bad);
    if (const uint32_t slot = std::atomic_ref(offered)++; slot < examples.size()) examples[slot] = example;
  }
};

constexpr uint64_t items_per_witness = 256;

// Compares words [begin, end) with right(i). Each is read once, since a second look may find it right.
template <class Right>
void tally_words(Tally& tally, const uint32_t* words, uint64_t begin, uint64_t end, const Right& right) {
  with_best_isa([&](auto /*isa*/) {
    constexpr uint32_t stretch = 256;
    const Right word = right;
    std::array<uint32_t, stretch> differences{};
    for (auto first = static_cast<uint32_t>(begin); first < end; first += stretch) {
      const auto count = static_cast<uint32_t>(std::min<uint64_t>(stretch, end - first));
      const uint32_t* from = words + first;
      uint32_t any = 0;
#pragma omp simd reduction(| : any)
      for (uint32_t k = 0; k < count; ++k) any |= differences[k] = from[k] ^ word(first + k);
      for (uint32_t k = 0; any != 0 && k < count; ++k) {
        if (differences[k] != 0) tally.note({first + k, word(first + k), word(first + k) ^ differences[k]});
      }
    }
  });
  std::atomic_ref(tally.witnesses) += static_cast<uint32_t>(end - begin);
}

// What one buffer holds. `first` and `key` make it differ from the other buffers.
struct Pattern {
  enum class Kind : uint32_t { own_address, walking_bits, random };
  Kind kind = Kind::own_address;
  uint32_t first = 0;
  uint32_t key = 0;
  uint32_t inverse = 0;  // no bits or all

  // Calls use(word), where word(i) is the i-th, so that the kind is settled outside the loop.
  template <class Use>
  void with_words(const Use& use) const {
    if (kind == Kind::own_address) use([*this](uint32_t i) { return (first + i) ^ key ^ inverse; });
    if (kind == Kind::walking_bits)
      use([*this](uint32_t i) { return 0x01010101U << (first + i + key) % 8 ^ inverse; });
    if (kind == Kind::random) use([*this](uint32_t i) { return scramble((first + i) ^ key) ^ inverse; });
  }
};

}  // namespace clsweep::reference
