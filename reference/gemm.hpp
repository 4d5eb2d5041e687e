// The product c = a * b of matrices that are stored row by row, and the hosts' loops for it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "reference/random.hpp"
#include "reference/simd.hpp"

namespace clsweep::reference {

// c has `height` rows of `width`; a has `height` rows of `inner`, and b has `inner` rows of `width`.
struct Gemm {
  uint64_t width;
  uint64_t height;
  uint64_t inner;
  Random a;
  Random b;

  // Inputs are below 2^bits, so no sum of products passes 2^24: it is exact in any order, fused or not.
  int bits;

  Gemm(uint64_t columns, uint64_t rows, uint64_t seed)
      : width(columns),
        height(rows),
        inner(std::min(columns, rows)),
        a(seed, 0),
        b(seed, 1),
        bits(std::max(24 - static_cast<int>(std::bit_width(inner - 1)), 0) / 2) {}

  // Element i of a or b. It is odd, so a product that is left out always shows.
  [[nodiscard]] int32_t input(const Random& matrix, uint64_t i) const {
    return static_cast<int32_t>(matrix.bits(i)) >> (31 - bits) | 1;
  }

  // Elements [first, first + count) of c, in integers and from the seed alone.
  template <class T>
  void write_product(T* out, uint64_t first, uint64_t count) const {
    std::vector<int32_t> sums(count);
    with_best_isa([&, self = *this](auto /*isa*/) {
      for (uint64_t done = 0, piece = 0; done < count; done += piece) {
        const uint64_t row = (first + done) / self.width;
        const uint64_t column = (first + done) % self.width;
        piece = std::min(self.width - column, count - done);
        int32_t* const to = &sums[done];
        for (uint64_t k = 0; k < self.inner; ++k) {
          const int32_t left = self.input(self.a, row * self.inner + k);
#pragma omp simd
          for (uint64_t x = 0; x < piece; ++x)
            to[x] += left * self.input(self.b, k * self.width + column + x);
        }
      }
    });
    std::copy(sums.begin(), sums.end(), out);
  }
};

// The textbook's loops over rows [begin, end) of c, in the order that reads b along its rows.
template <class T>
void plain_gemm(const Gemm& shape, const T* a, const T* b, T* c, uint64_t begin, uint64_t end) {
  with_best_isa([=, width = shape.width, inner = shape.inner](auto /*isa*/) {
    for (uint64_t i = begin; i < end; ++i) {
      T* const row = c + i * width;
      std::fill_n(row, width, T{0});
      for (uint64_t k = 0; k < inner; ++k) {
        const T left = a[i * inner + k];
#pragma omp simd
        for (uint64_t j = 0; j < width; ++j) row[j] += left * b[k * width + j];
      }
    }
  });
}

// How a CPU's threads share c. A tile is worked out `depth` rows of b at a time. Those are first packed into
// panels, which lie in one stretch of the L2 cache where b's own rows may all fall into the same few sets.
struct Tiling {
  uint64_t columns;  // whole panels
  uint64_t rows;     // whole patches
  uint64_t depth;
};

// A patch of c stays in registers while a strip of a meets a panel of b. Its sums leave room for a row of the
// panel: they take 24 of AVX-512's 32 registers, and otherwise 12 of 16.
constexpr size_t patch_rows = 6;
constexpr size_t patch_vectors(size_t bytes) { return bytes == 64 ? 4 : 2; }

template <class T, class Isa>
class TiledGemm {
 public:
  const Gemm& shape;
  const Tiling& tiling;
  const T* a;
  const T* b;
  T* c;
  T* panels;

  CLSWEEP_INLINE void write_tile(uint64_t top, uint64_t left) const {
    const uint64_t bottom = std::min(top + tiling.rows, shape.height);
    const uint64_t right = std::min(left + tiling.columns, shape.width);
    for (uint64_t k = 0; k < shape.inner; k += tiling.depth) {
      const uint64_t depth = std::min(tiling.depth, shape.inner - k);
      pack(left, right, k, depth);
      for (uint64_t y = top; y < bottom; y += patch_rows) {
        for (uint64_t x = left; x < right; x += span) add_patch(y, x, k, depth, panels + (x - left) * depth);
      }
    }
  }

 private:
  using V = Vector<T, Isa>;
  static constexpr size_t lanes = Isa::bytes / sizeof(T);
  static constexpr size_t vectors = patch_vectors(Isa::bytes);
  static constexpr size_t span = vectors * lanes;  // the columns of a patch and of a panel

  CLSWEEP_INLINE void pack(uint64_t left, uint64_t right, uint64_t first, uint64_t depth) const {
    for (uint64_t k = 0; k < depth; ++k) {
      const T* const row = b + (first + k) * shape.width;
      for (uint64_t x = left; x < right; x += span) {
        T* const to = panels + (x - left) * depth + k * span;
        if (x + span <= right) {
          std::memcpy(to, row + x, span * sizeof(T));
        } else {
          std::fill(std::copy(row + x, row + right, to), to + span, T{0});
        }
      }
    }
  }

  CLSWEEP_INLINE void add_patch(uint64_t y, uint64_t x, uint64_t first, uint64_t depth,
                                const T* panel) const {
    const uint64_t width = shape.width;
    const uint64_t rows = std::min<uint64_t>(patch_rows, shape.height - y);
    T* const corner = c + y * width + x;
    std::array<const T*, patch_rows> strip{};
    // Past the last row, that row is worked out again and not stored.
    for (uint64_t i = 0; i < patch_rows; ++i)
      strip[i] = a + (y + std::min(i, rows - 1)) * shape.inner + first;

    // NOLINTNEXTLINE(*-avoid-c-arrays): std::array would lose the vector attribute
    V sums[patch_rows * vectors] = {};
#pragma GCC unroll 2
    for (uint64_t k = 0; k < depth; ++k) {
#pragma GCC unroll 24
      for (size_t at = 0; at < patch_rows * vectors; ++at) {
        V right;
        std::memcpy(&right, panel + k * span + at % vectors * lanes, sizeof right);
        Isa::multiply_add(sums[at], strip[at / vectors][k], right);
      }
    }

    const bool whole = rows == patch_rows && x + span <= width;
    std::array<T, patch_rows * span> edge;
#pragma GCC unroll 24
    for (size_t at = 0; at < patch_rows * vectors; ++at) {
      T* const to = whole ? corner + at / vectors * width + at % vectors * lanes : &edge[at * lanes];
      V sum = {};
      if (whole && first > 0) std::memcpy(&sum, to, sizeof sum);
      sum += sums[at];
      std::memcpy(to, &sum, sizeof sum);
    }
    for (uint64_t i = 0; !whole && i < rows; ++i) {
      T* const row = corner + i * width;
      for (uint64_t j = 0; j < std::min<uint64_t>(span, width - x); ++j)
        row[j] = (first > 0 ? row[j] : 0) + edge[i * span + j];
    }
  }
};

// Tiles [begin, end) of c, which are numbered row by row.
template <class T>
void tiled_gemm(const Gemm& shape, const Tiling& tiling, const T* a, const T* b, T* c, uint64_t begin,
                uint64_t end) {
  struct alignas(64) Line {
    std::array<T, 64 / sizeof(T)> elements;
  };
  thread_local std::vector<Line> lines;
  lines.resize(tiling.columns * tiling.depth * sizeof(T) / sizeof(Line));
  T* const panels = reinterpret_cast<T*>(lines.data());
  const uint64_t across = (shape.width + tiling.columns - 1) / tiling.columns;
  with_best_isa([&](auto isa) {
    const TiledGemm<T, decltype(isa)> product{shape, tiling, a, b, c, panels};
    for (uint64_t tile = begin; tile < end; ++tile)
      product.write_tile(tile / across * tiling.rows, tile % across * tiling.columns);
  });
}

}  // namespace clsweep::reference
