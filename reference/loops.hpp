// The loop behind every element-wise workload on the hosts.
#pragma once

#include <array>
#include <cstdint>

#include "reference/simd.hpp"

namespace clsweep::reference {

// out[k] = element(first + k) for k below count, vectorised. The copies in the loops tell the compiler
// that no store can change them.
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
// `out` starts on a cache line.
template <class T, class Element>
void generate_streaming(T* out, uint64_t first, uint64_t count, const Element& element) {
  constexpr uint64_t per_line = 64 / sizeof(T);
  const uint64_t done = count / per_line * per_line;
  with_best_isa([&](auto isa) {
    const Element at = element;
    T* const to = out;
    const uint64_t from = first;
    const uint64_t end = done;
    for (uint64_t k = 0; k < end; k += per_line) {
      alignas(64) std::array<T, per_line> line;
#pragma omp simd
      for (uint64_t j = 0; j < per_line; ++j) line[j] = at(from + k + j);
      for (uint64_t j = 0; j < per_line; j += isa.bytes / sizeof(T)) isa.stream(to + k + j, &line[j]);
    }
  });
  finish_streaming();
  generate(out + done, first + done, count - done, element);
}

}  // namespace clsweep::reference
