// The hosts' loop of `matrix`, on Intel's Advanced Matrix Extensions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace clsweep::reference {

#if defined(__x86_64__)

// GCC's own _tile_loadd and _tile_stored do not assemble where a long has 32 bits, as on Windows.
template <int Tile>
[[gnu::always_inline]] inline void load_tile(const std::byte* from, uint64_t row_bytes) {
  asm volatile("tileloadd (%0,%1,1), %%tmm%c2" ::"r"(from), "r"(row_bytes), "i"(Tile) : "memory");
}

template <int Tile>
[[gnu::always_inline]] inline void store_tile(std::byte* to, uint64_t row_bytes) {
  asm volatile("tilestored %%tmm%c2, (%0,%1,1)" ::"r"(to), "r"(row_bytes), "i"(Tile) : "memory");
}

// Writes steps x A x B to 32x32 sums of 4 bytes. `a` and `b` are two tiles each, of 16 rows by 64 bytes: bf16
// or, if `Bytes`, i8. The system must have given leave.
template <bool Bytes>
[[gnu::target("amx-tile,amx-bf16,amx-int8")]] void multiply_tiles(const std::byte* a, const std::byte* b,
                                                                  std::byte* sums, uint64_t steps) {
  struct Configuration {
    std::array<uint8_t, 16> header = {1};  // the palette
    std::array<uint16_t, 16> row_bytes = {64, 64, 64, 64, 64, 64, 64, 64};
    std::array<uint8_t, 16> rows = {16, 16, 16, 16, 16, 16, 16, 16};
  };
  alignas(64) static constexpr Configuration configuration;
  _tile_loadconfig(&configuration);
  load_tile<4>(a, 64);
  load_tile<5>(a + 1024, 64);
  load_tile<6>(b, 64);
  load_tile<7>(b + 1024, 64);
  _tile_zero(0);
  _tile_zero(1);
  _tile_zero(2);
  _tile_zero(3);
  for (uint64_t step = 0; step < steps; ++step) {
    if constexpr (Bytes) {
      _tile_dpbssd(0, 4, 6);
      _tile_dpbssd(1, 4, 7);
      _tile_dpbssd(2, 5, 6);
      _tile_dpbssd(3, 5, 7);
    } else {
      _tile_dpbf16ps(0, 4, 6);
      _tile_dpbf16ps(1, 4, 7);
      _tile_dpbf16ps(2, 5, 6);
      _tile_dpbf16ps(3, 5, 7);
    }
  }
  store_tile<0>(sums, 128);
  store_tile<1>(sums + 64, 128);
  store_tile<2>(sums + 2048, 128);
  store_tile<3>(sums + 2048 + 64, 128);
  _tile_release();
}

#else

// No other system gives leave.
template <bool Bytes>
void multiply_tiles(const std::byte* /*a*/, const std::byte* /*b*/, std::byte* /*sums*/, uint64_t /*steps*/) {
  std::abort();
}

#endif

}  // namespace clsweep::reference
