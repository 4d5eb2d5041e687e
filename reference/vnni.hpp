// AVX-512's dot product of four unsigned bytes with four signed ones, beside the sets of simd.hpp.
#pragma once

#include <cstdint>

#include "reference/simd.hpp"

namespace clsweep::reference {

#if defined(__x86_64__)

#define CLSWEEP_VNNI gnu::target("avx2,fma,avx512f,avx512dq,avx512vl,avx512bw,avx512vnni")

inline bool has_vnni() { return vector_bytes() == Avx512::bytes && __builtin_cpu_supports("avx512vnni"); }

struct Vnni : Avx512 {
  using Words = VectorOf<uint32_t, bytes>::type;
  [[CLSWEEP_VNNI]] static void step(Words& sum, const Words& x) {
    const auto packed = reinterpret_cast<__m512i>(x);
    sum = reinterpret_cast<Words>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(sum), packed, packed));
  }
  template <class Body>
  [[CLSWEEP_VNNI, gnu::flatten]] static void run(const Body& body) {
    body(Vnni{});
  }
};

#else

inline bool has_vnni() { return false; }

struct Vnni {
  template <class Body>
  static void run(const Body& /*body*/) {}
};

#endif

}  // namespace clsweep::reference
