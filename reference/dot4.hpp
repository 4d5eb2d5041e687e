// The chains of packed dot products of kernels/dot4.cl.
#pragma once

#include "reference/fma.hpp"
#include "reference/vnni.hpp"

namespace clsweep::reference {

// The dot product of a word's four bytes, unsigned, with the same bytes read as `Byte`.
template <class Byte>
constexpr uint32_t dot_with_itself(uint32_t word) {
  int32_t sum = 0;
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<uint8_t>(word >> shift) * static_cast<Byte>(word >> shift);
  return static_cast<uint32_t>(sum);
}

// The ends of the chains that start at `values`, in place. `steps` is even.
template <class Byte>
void run_dot_chains(std::span<uint32_t> values, uint64_t steps) {
  std::vector<uint32_t> partners(values.begin(), values.end());
  for (uint64_t step = 0; step < steps; step += 2) {
    for (size_t k = 0; k < values.size(); ++k) {
      partners[k] += dot_with_itself<Byte>(values[k]);
      values[k] += dot_with_itself<Byte>(partners[k]);
    }
  }
}

// The step for host_chains in ordinary arithmetic. A byte's square fits in 16 bits, so one multiplication of
// halves gives two.
struct AddDot {
  template <class V>
  CLSWEEP_INLINE static void step(V& sum, const V& x) {
    using Halves = typename VectorOf<uint16_t, sizeof(V)>::type;
    const Halves even = reinterpret_cast<Halves>(x) & 255;
    const Halves odd = reinterpret_cast<Halves>(x) >> 8;
    const V even_squares = reinterpret_cast<V>(even * even);
    const V odd_squares = reinterpret_cast<V>(odd * odd);
    sum += (even_squares & 0xFFFF) + (even_squares >> 16) + (odd_squares & 0xFFFF) + (odd_squares >> 16);
  }
};

// The hosts' loop where has_vnni(). Its chains are those of run_dot_chains<int8_t>.
template <size_t Chains>
void vnni_chains(const uint32_t* in, uint32_t* out, uint64_t count, uint64_t steps, bool streaming) {
  Vnni::run([&](auto isa) { run_blocks<Chains, decltype(isa)>(in, out, count, steps, streaming, isa); });
  finish_streaming();
}

}  // namespace clsweep::reference
