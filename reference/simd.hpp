// The vector instruction sets. A loop is written once, compiled for each set, and chosen
// at run time, so that a binary can be copied to another machine.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace clsweep::reference {

template <class T, size_t Bytes>
struct VectorOf {
  using type [[gnu::vector_size(Bytes)]] = T;
};

// Vectors pass by reference: by value, their calling convention would depend on the instruction set.
template <class T, class Isa>
using Vector = typename VectorOf<T, Isa::bytes>::type;

struct Baseline {
  static constexpr size_t bytes = 16;

  // x = x * x + c, fused where the CPU can.
  template <class V>
  static void square_add(V& x, const V& c) {
#if defined(__FP_FAST_FMAF)
    for (size_t lane = 0; lane < bytes / sizeof x[0]; ++lane) x[lane] = std::fma(x[lane], x[lane], c[lane]);
#else
    x = x * x + c;
#endif
  }

  // sum += x * y, likewise.
  template <class V, class T>
  static void multiply_add(V& sum, T x, const V& y) {
#if defined(__FP_FAST_FMAF)
    for (size_t lane = 0; lane < bytes / sizeof x; ++lane) sum[lane] = std::fma(x, y[lane], sum[lane]);
#else
    sum += x * y;
#endif
  }

  // Copies one vector to an aligned address, past the cache where the CPU can.
  static void stream(void* to, const void* from) {
#if defined(__x86_64__)
    _mm_stream_si128(static_cast<__m128i*>(to), _mm_loadu_si128(static_cast<const __m128i*>(from)));
#else
    std::memcpy(to, from, bytes);
#endif
  }
};

#if defined(__x86_64__)

constexpr bool has_streaming_stores = true;
inline void finish_streaming() { _mm_sfence(); }

#define CLSWEEP_AVX2 gnu::target("avx2,fma")
#define CLSWEEP_AVX512 gnu::target("avx2,fma,avx512f,avx512dq,avx512vl,avx512bw")

struct Avx2 {
  static constexpr size_t bytes = 32;
  using Floats = VectorOf<float, bytes>::type;
  using Doubles = VectorOf<double, bytes>::type;
  [[CLSWEEP_AVX2]] static void square_add(Floats& x, const Floats& c) { x = _mm256_fmadd_ps(x, x, c); }
  [[CLSWEEP_AVX2]] static void square_add(Doubles& x, const Doubles& c) { x = _mm256_fmadd_pd(x, x, c); }
  [[CLSWEEP_AVX2]] static void multiply_add(Floats& sum, float x, const Floats& y) {
    sum = _mm256_fmadd_ps(_mm256_set1_ps(x), y, sum);
  }
  [[CLSWEEP_AVX2]] static void multiply_add(Doubles& sum, double x, const Doubles& y) {
    sum = _mm256_fmadd_pd(_mm256_set1_pd(x), y, sum);
  }
  [[CLSWEEP_AVX2]] static void stream(void* to, const void* from) {
    _mm256_stream_si256(static_cast<__m256i*>(to), _mm256_loadu_si256(static_cast<const __m256i*>(from)));
  }
  template <class Body>
  [[CLSWEEP_AVX2, gnu::flatten]] static void run(const Body& body) {
    body(Avx2{});
  }
};

struct Avx512 {
  static constexpr size_t bytes = 64;
  using Floats = VectorOf<float, bytes>::type;
  using Doubles = VectorOf<double, bytes>::type;
  [[CLSWEEP_AVX512]] static void square_add(Floats& x, const Floats& c) { x = _mm512_fmadd_ps(x, x, c); }
  [[CLSWEEP_AVX512]] static void square_add(Doubles& x, const Doubles& c) { x = _mm512_fmadd_pd(x, x, c); }
  [[CLSWEEP_AVX512]] static void multiply_add(Floats& sum, float x, const Floats& y) {
    sum = _mm512_fmadd_ps(_mm512_set1_ps(x), y, sum);
  }
  [[CLSWEEP_AVX512]] static void multiply_add(Doubles& sum, double x, const Doubles& y) {
    sum = _mm512_fmadd_pd(_mm512_set1_pd(x), y, sum);
  }
  [[CLSWEEP_AVX512]] static void stream(void* to, const void* from) {
    _mm512_stream_si512(static_cast<__m512i*>(to), _mm512_loadu_si512(from));
  }
  template <class Body>
  [[CLSWEEP_AVX512, gnu::flatten]] static void run(const Body& body) {
    body(Avx512{});
  }
};

inline size_t vector_bytes() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Baseline::bytes;
  const bool avx512 = __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw");
  return avx512 ? Avx512::bytes : Avx2::bytes;
}

// Calls body(isa), inlined into a function that is compiled for the widest set this CPU has.
template <class Body>
void with_best_isa(const Body& body) {
  if (vector_bytes() == Avx512::bytes) return Avx512::run(body);
  if (vector_bytes() == Avx2::bytes) return Avx2::run(body);
  body(Baseline{});
}

#else

constexpr bool has_streaming_stores = false;
inline void finish_streaming() {}
inline size_t vector_bytes() { return Baseline::bytes; }

template <class Body>
void with_best_isa(const Body& body) {
  body(Baseline{});
}

#endif

}  // namespace clsweep::reference

// Clang's flatten reaches one call deep, so whatever a loop body calls with an `isa` carries this mark.
#if defined(__clang__)
#define CLSWEEP_INLINE __attribute__((always_inline))
#else
#define CLSWEEP_INLINE
#endif
