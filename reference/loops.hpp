// The loop behind every element-wise contestant.
#pragma once

#include <array>
#include <cstdint>

#include "reference/simd.hpp"

namespace clsweep::reference {

// out[k] = element(first + k) for k below count, vectorised.
template <class T, class Element>
void generate(T* out, uint64_t first, uint64_t count, const Element& element) {
  with_best_isa([&](auto /*isa*/) {
    T* __restrict to = out;
    const Element at = element;
    const uint64_t from = first;
    const uint64_t length = count;
#pragma omp simd
    for (uint64_t k = 0; k < length; ++k) to[k] = at(from + k);
  });
}

// The same with stores that bypass the cache, which saves reading each line before overwriting it.
// `out` starts on a cache line. Walking several `streams` side by side keeps more prefetchers busy.
template <class T, class Element>
void generate_streaming(T* out, uint64_t first, uint64_t count, uint64_t streams, const Element& element) {
  constexpr uint64_t per_line = 64 / sizeof(T);
  const uint64_t stretch = count / per_line / streams * per_line;
  with_best_isa([&](auto isa) {
    const Element at = element;
    T* const to = out;
    const uint64_t from = first;
    const uint64_t step = stretch;
    const uint64_t end = stretch * streams;
    for (uint64_t start = 0; start < step; start += per_line) {
      for (uint64_t k = start; k < end; k += step) {
        alignas(64) std::array<T, per_line> line;
#pragma omp simd
        for (uint64_t j = 0; j < per_line; ++j) line[j] = at(from + k + j);
        for (uint64_t j = 0; j < per_line; j += isa.bytes / sizeof(T)) isa.stream(to + k + j, &line[j]);
      }
    }
  });
  finish_streaming();
  const uint64_t done = stretch * streams;
  generate(out + done, first + done, count - done, element);
}

}  // namespace clsweep::reference
