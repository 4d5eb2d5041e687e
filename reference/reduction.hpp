// Sums in a stated order. Floating-point addition is exact to the bit once its order is fixed.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/simd.hpp"

namespace clsweep::reference {

// Adds as a tree, folding the upper half onto the lower. Overwrites `values`.
template <class T>
T fold(std::span<T> values) {
  for (size_t active = values.size(); active > 1; active = (active + 1) / 2) {
    const size_t upper = (active + 1) / 2;
    for (size_t k = 0; k + upper < active; ++k) values[k] += values[k + upper];
  }
  return values[0];
}

// How n terms are dealt out, as in kernels/reduction.cl: each of a group's `local` work-items adds `items`
// vectors of `width` lanes and folds its lanes; then the group folds its work-items.
struct SumOrder {
  uint64_t n = 0;
  uint64_t width = 1;
  uint64_t items = 1;
  uint64_t local = 1;
  bool contiguous = true;

  [[nodiscard]] uint64_t span() const { return width * items * local; }
  [[nodiscard]] uint64_t groups() const {
    return std::max<uint64_t>((n / width * width + span() - 1) / span(), 1);
  }

  // The first work-item also takes the terms past the last whole vector.
  template <class T, class Term>
  [[nodiscard]] T with_leftovers(T total, const Term& term) const {
    for (uint64_t i = n / width * width; i < n; ++i) total += term(i);
    return total;
  }
};

// The expected partial sums of groups [first, first + count).
template <class T, class Term>
void replay_sums(T* out, uint64_t first, uint64_t count, const SumOrder& order, const Term& term) {
  std::vector<T> lanes(order.width);
  std::vector<T> totals(order.local);
  const uint64_t vectors = order.n / order.width;
  for (uint64_t group = first; group < first + count; ++group) {
    const uint64_t base = group * order.items * order.local;
    for (uint64_t me = 0; me < order.local; ++me) {
      std::fill(lanes.begin(), lanes.end(), T{0});
      for (uint64_t k = 0; k < order.items; ++k) {
        const uint64_t v = base + (order.contiguous ? me * order.items + k : k * order.local + me);
        if (v >= vectors) break;
        for (uint64_t lane = 0; lane < order.width; ++lane) lanes[lane] += term(v * order.width + lane);
      }
      totals[me] = fold<T>(lanes);
    }
    if (group == 0) totals[0] = order.with_leftovers(totals[0], term);
    out[group - first] = fold<T>(totals);
  }
}

// The hosts' loop: the same sums for an order of one work-item per group, `Width` lanes wide.
template <size_t Width, class T, class Term>
void host_sums(T* sums, uint64_t begin, uint64_t end, const SumOrder& order, const Term& term) {
  with_best_isa([&](auto /*isa*/) {
    for (uint64_t group = begin; group < end; ++group) {
      std::array<T, Width> lanes{};
      const uint64_t stop = std::min((group + 1) * order.span(), order.n / Width * Width);
      for (uint64_t i = group * order.span(); i < stop; i += Width) {
#pragma omp simd
        for (size_t lane = 0; lane < Width; ++lane) lanes[lane] += term(i + lane);
      }
      std::array<T, Width> folded = lanes;
      const T total = fold<T>(folded);
      sums[group] = group == 0 ? order.with_leftovers(total, term) : total;
    }
  });
}

}  // namespace clsweep::reference
