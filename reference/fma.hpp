// The multiply-add chains of kernels/fma.cl.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/half.hpp"
#include "reference/simd.hpp"

namespace clsweep::reference {

// x * x - 1.9 is chaotic and stays within ±1.9. In half precision the constant is the angle of a turn.
template <class T>
constexpr float chain_constant = std::is_same_v<T, Half> ? 0.3F : -1.9F;

// A compiler may round x * y + z once or twice, and may do half arithmetic in float.
enum class Rounding { fused, separate, through_float };

// A pair of bytes is back at its start after 192 steps, so every 128 it takes in how far it has come.
// An odd mark could make both bytes even, and such pairs have shorter cycles still.
template <class T>
constexpr T mark_after(uint64_t steps) {
  return sizeof(T) == 1 && steps % 128 == 0 ? static_cast<T>(steps / 128 * 2) : T{};
}

// The ends of the chains that start at `values`, in place. `steps` is even.
template <std::unsigned_integral T>
void run_chains(std::span<T> values, uint64_t steps, Rounding /*rounding*/) {
  // A narrow type would be promoted to int, which its square overflows.
  using Wide = std::common_type_t<T, unsigned>;
  std::vector<T> partners(values.begin(), values.end());
  for (uint64_t step = 0; step < steps; step += 2) {
    for (size_t k = 0; k < values.size(); ++k) {
      partners[k] += Wide{values[k]} * values[k];
      values[k] += Wide{partners[k]} * partners[k];
      partners[k] += mark_after<T>(step + 2);
    }
  }
}

template <std::floating_point T>
void run_chains(std::span<T> values, uint64_t steps, Rounding rounding) {
  const T c = chain_constant<T>;
  with_best_isa([&](auto /*isa*/) {
    for (uint64_t step = 0; step < steps; ++step) {
      for (T& x : values) x = rounding == Rounding::fused ? std::fma(x, x, c) : x * x + c;
    }
  });
}

inline void run_chains(std::span<Half> values, uint64_t steps, Rounding rounding, HalfArithmetic half = {}) {
  // Products and sums of halves are exact in a double.
  const auto multiply_add = [&](double a, double b, double z) {
    double product = half.operand(a) * b;
    if (rounding == Rounding::separate) product = half.operand(half.result(product));
    const double exact = product + half.operand(z);
    return half.result(rounding == Rounding::through_float ? static_cast<float>(exact) : exact);
  };
  const double c = round_to_half(chain_constant<Half>);
  std::vector<double> x(values.size());
  std::transform(values.begin(), values.end(), x.begin(), [](Half half) { return half.value(); });
  std::vector<double> y = x;
  for (uint64_t step = 0; step < steps; step += 2) {
    for (size_t k = 0; k < x.size(); ++k) {
      y[k] = multiply_add(x[k], -c, y[k]);
      x[k] = multiply_add(y[k], c, x[k]);
    }
  }
  std::transform(x.begin(), x.end(), values.begin(), Half::of);
}

// One step of a vector of integer chains.
struct AddSquare {
  template <class V>
  CLSWEEP_INLINE static void step(V& sum, const V& x) {
    sum += x * x;
  }
};

// Runs `Chains` vectors of chains side by side, in registers. They are chains of Link, held in T.
template <size_t Chains, class Integers, class Link, class T, class Isa>
CLSWEEP_INLINE inline void run_block(const T* in, T* out, uint64_t steps, bool streaming, Isa isa) {
  using V = Vector<T, Isa>;
  constexpr size_t lanes = Isa::bytes / sizeof(T);
  V x[Chains];  // NOLINT(*-avoid-c-arrays): a template argument would lose the vector attribute
  V y[Chains];  // NOLINT(*-avoid-c-arrays)
#pragma GCC unroll 16
  for (size_t k = 0; k < Chains; ++k) {
    std::memcpy(&y[k], in + k * lanes, sizeof(V));
    x[k] = y[k];
  }
  for (uint64_t step = 0; step < steps; step += 2) {
    if constexpr (std::is_integral_v<T>) {
#pragma GCC unroll 16
      for (size_t k = 0; k < Chains; ++k) Integers::step(y[k], x[k]);
#pragma GCC unroll 16
      for (size_t k = 0; k < Chains; ++k) Integers::step(x[k], y[k]);
      if (const T mark = mark_after<Link>(step + 2); mark != 0) {
#pragma GCC unroll 16
        for (size_t k = 0; k < Chains; ++k) y[k] += mark;
      }
    } else {
      const V c = V{} + static_cast<T>(chain_constant<T>);
#pragma GCC unroll 32
      for (size_t k = 0; k < 2 * Chains; ++k) isa.square_add(x[k % Chains], c);
    }
  }
#pragma GCC unroll 16
  for (size_t k = 0; k < Chains; ++k) {
    const V result = x[k];
    streaming ? isa.stream(out + k * lanes, &result) : void(std::memcpy(out + k * lanes, &result, sizeof(V)));
  }
}

// x86 cannot multiply vectors of bytes. Chains in 16 bits have the same low byte.
template <class T>
using Held = std::conditional_t<sizeof(T) == 1, uint16_t, T>;

template <size_t Chains, class Integers, class T, class Isa>
CLSWEEP_INLINE inline void run_blocks(const T* in, T* out, uint64_t count, uint64_t steps, bool streaming,
                                      Isa isa) {
  constexpr uint64_t block = Chains * Isa::bytes / sizeof(Held<T>);
  uint64_t done = 0;
  if constexpr (std::is_same_v<T, Held<T>>) {
    for (; done + block <= count; done += block)
      run_block<Chains, Integers, T>(in + done, out + done, steps, streaming, isa);
  }
  for (; done < count; done += block) {
    const uint64_t length = std::min(block, count - done);
    std::array<Held<T>, block> held{};
    std::copy_n(in + done, length, held.begin());
    run_block<Chains, Integers, T>(held.data(), held.data(), steps, false, isa);
    std::copy_n(held.begin(), length, out + done);
  }
}

// The hosts' loop.
template <size_t Chains, class T, class Integers = AddSquare>
void host_chains(const T* in, T* out, uint64_t count, uint64_t steps, bool streaming) {
  with_best_isa([&](auto isa) { run_blocks<Chains, Integers>(in, out, count, steps, streaming, isa); });
  finish_streaming();
}

}  // namespace clsweep::reference
