// Small matrix products as matrix units take them: which element lies where, and the exact sums.
#pragma once

#include <algorithm>
#include <cstdint>

#include "reference/random.hpp"

namespace clsweep::reference {

// Who holds a tile of sums. NVIDIA's layouts are those of the PTX manual, "Warp Level Matrix
// Multiply-Accumulate Instructions" and its sequel on wgmma.
enum class Holder {
  warp,        // mma.sync: eight products side by side
  quad_pairs,  // mma.sync on Volta: each of the eight is four products of 8x8
  warp_group,  // wgmma: the operands lie in local memory
  cpu_tiles,   // AMX: four tile registers
};

// A is `rows` by `depth`, and B `depth` by columns(). In memory, two matrices A are followed by B.
struct TileShape {
  Holder holder = Holder::warp;
  uint32_t rows = 0;
  uint32_t depth = 0;
  uint32_t element_bytes = 0;

  // In A, `line` is a row; in B, a column.
  struct Operand {
    uint32_t line;
    uint32_t k;
  };
  struct Sum {
    uint32_t row;
    uint32_t column;
  };

  [[nodiscard]] uint32_t columns() const {
    return holder == Holder::warp ? 64 : holder == Holder::cpu_tiles ? 32 : 256;
  }
  [[nodiscard]] uint32_t sums() const { return rows * columns() / (holder == Holder::quad_pairs ? 4 : 1); }
  [[nodiscard]] uint32_t a_elements() const { return rows * depth; }
  [[nodiscard]] uint32_t b_elements() const { return columns() * depth; }
  [[nodiscard]] uint32_t elements() const { return 2 * a_elements() + b_elements(); }

  // In one register.
  [[nodiscard]] uint32_t packed() const { return element_bytes == 8 ? 1 : 4 / element_bytes; }

  [[nodiscard]] Operand in_a(uint32_t at) const {
    if (holder == Holder::cpu_tiles) return {at / depth, at % depth};
    if (holder != Holder::warp) return in_b(at);
    const auto [held, lane, part] = in_registers(at);
    const uint32_t blocks = rows / 8;
    return {held % blocks * 8 + lane / 4, (held / blocks * 4 + lane % 4) * packed() + part};
  }

  [[nodiscard]] Operand in_b(uint32_t at) const {
    const auto [held, lane, part] = in_registers(at);
    const uint32_t word = at / packed();
    if (holder == Holder::cpu_tiles) return {word / 256 * 16 + word % 16, word / 16 % 16 * packed() + part};
    if (holder == Holder::quad_pairs)
      return {held / 2 * 32 + first_of_pair(lane) + lane / 16 * 4 + lane % 4, held % 2 * 2 + part};
    // wgmma's blocks of 8 lines by 16 bytes lie in memory as a warp's registers do here.
    const uint32_t blocks = depth / (4 * packed());
    return {held / blocks * 8 + lane / 4, (held % blocks * 4 + lane % 4) * packed() + part};
  }

  // Sums lie register by register, with those of all work-items side by side.
  [[nodiscard]] Sum in_sums(uint32_t at) const {
    if (holder == Holder::cpu_tiles) return {at / 32, at % 32};
    const uint32_t warps = holder == Holder::warp_group ? 4 : 1;
    const uint32_t lane = at % 32;
    const uint32_t held = at / 32 / warps;
    if (holder == Holder::quad_pairs) {
      return {first_of_pair(lane) + lane / 16 * 4 + (held & 2) + (lane & 1),
              held / 8 * 32 + first_of_pair(lane) + (held & 4) + (lane & 2) + (held & 1)};
    }
    const uint32_t blocks = rows / warps / 8;
    return {at / 32 % warps * 16 + held / 2 % blocks * 8 + lane / 4,
            held / 2 / blocks * 8 + lane % 4 * 2 + held % 2};
  }

 private:
  struct Slot {
    uint32_t held;  // the register's number
    uint32_t lane;
    uint32_t part;
  };
  [[nodiscard]] Slot in_registers(uint32_t at) const {
    return {at / packed() / 32, at / packed() % 32, at % packed()};
  }
  static uint32_t first_of_pair(uint32_t lane) { return lane / 4 % 4 * 8; }
};

// Random whole numbers, by default -1, 0 and 1, which every type holds. So sums are exact in any order.
struct TileOperands {
  TileShape shape;
  Random random;

  // For units that add in few bits: the second A takes back all of the first but a 1 or -1 in each row. The
  // sums then grow by at most `largest` in two steps, and still count them.
  bool keeps_sums_small = false;

  // Larger operands switch more of the multipliers' bits, and so draw more power. They need small sums.
  int largest = 1;

  [[nodiscard]] int a(uint32_t turn, uint32_t row, uint32_t k) const {
    const int value = draw(row * shape.depth + k);
    if (turn == 0 || !keeps_sums_small) return value;
    return (k == row % shape.depth ? std::clamp(value, -1, 1) : 0) - value;
  }
  [[nodiscard]] int b(uint32_t k, uint32_t column) const {
    return draw(shape.a_elements() + column * shape.depth + k);
  }

  [[nodiscard]] int element(uint32_t at) const {
    if (at >= 2 * shape.a_elements()) {
      const auto [column, k] = shape.in_b(at - 2 * shape.a_elements());
      return b(k, column);
    }
    const auto [row, k] = shape.in_a(at % shape.a_elements());
    return a(at / shape.a_elements(), row, k);
  }

  [[nodiscard]] int sum(uint32_t at, uint64_t steps) const {
    const auto [row, column] = shape.in_sums(at);
    int two_steps = 0;
    for (uint32_t k = 0; k < shape.depth; ++k) two_steps += (a(0, row, k) + a(1, row, k)) * b(k, column);
    return two_steps * static_cast<int>(steps / 2);
  }

 private:
  [[nodiscard]] int draw(uint32_t i) const {
    return static_cast<int>(random.bits(i) % (2 * largest + 1)) - largest;
  }
};

}  // namespace clsweep::reference
