// The chains of narrow and wide integers and of packed dot products: literal values, proof of their length,
// and the hosts' loops against them.
#include <gtest/gtest.h>

#include <set>

#include "reference/dot4.hpp"
#include "reference/random.hpp"

namespace clsweep::reference {
namespace {

template <class T>
std::vector<T> odd_starts(size_t count) {
  std::vector<T> values(count);
  for (size_t k = 0; k < count; ++k) values[k] = static_cast<T>(Random(1, 1).bits(k) | 1);
  return values;
}

template <class T>
std::vector<T> multiply_add_ends(std::vector<T> values, uint64_t steps) {
  run_chains<T>(values, steps, Rounding::fused);
  return values;
}

template <class Byte>
std::vector<uint32_t> dot_ends(std::vector<uint32_t> values, uint64_t steps) {
  run_dot_chains<Byte>(values, steps);
  return values;
}

TEST(Chains, TakeLiteralSteps) {
  EXPECT_EQ(multiply_add_ends<uint8_t>({5}, 2)[0], 137);      // y = 30, x = 905 - 768
  EXPECT_EQ(multiply_add_ends<uint16_t>({65533}, 2)[0], 33);  // from -3: y = 6
  EXPECT_EQ(multiply_add_ends<uint64_t>({1001}, 2)[0], 1'006'013'013'005U);
  EXPECT_EQ(dot_with_itself<uint8_t>(0xFF030201), 255U * 255 + 14);
  EXPECT_EQ(dot_with_itself<int8_t>(0xFF030201), 14U - 255);
  EXPECT_EQ(dot_ends<uint8_t>({0x0103}, 2)[0], 0x0103U + 170);  // y = 0x010D
}

// Each length that a case may have, against a half, a quarter and so on of it, and against the loss of a pass
// of a loop or of a whole cycle of bytes.
template <class T>
void expect_length_to_show(std::vector<T> (*ends)(std::vector<T>, uint64_t)) {
  const std::vector<T> starts = odd_starts<T>(8);
  std::set<std::vector<T>> shorter = {starts};
  for (uint64_t steps = 2; steps <= 8192; steps *= 2) {
    for (const uint64_t lost : {2, 4, 16, 128, 192}) {
      if (lost < steps) shorter.insert(ends(starts, steps - lost));
    }
    EXPECT_TRUE(shorter.insert(ends(starts, steps)).second) << steps << " steps in " << sizeof(T) << " bytes";
  }
}

TEST(Chains, ShowTheirLength) {
  expect_length_to_show(multiply_add_ends<uint8_t>);
  expect_length_to_show(multiply_add_ends<uint16_t>);
  expect_length_to_show(multiply_add_ends<uint32_t>);
  expect_length_to_show(multiply_add_ends<uint64_t>);
  expect_length_to_show(dot_ends<uint8_t>);
  expect_length_to_show(dot_ends<int8_t>);
}

// A CPU with VNNI never runs this form, and one without runs no other.
TEST(Chains, DotProductsInOrdinaryArithmeticMatchTheReference) {
  const std::vector<uint32_t> in = odd_starts<uint32_t>(201);
  std::vector<uint32_t> out(in.size());
  host_chains<4, uint32_t, AddDot>(in.data(), out.data(), in.size(), 50, false);
  EXPECT_EQ(out, dot_ends<uint8_t>(in, 50));
  run_blocks<4, AddDot>(in.data(), out.data(), in.size(), 52, false, Baseline{});
  EXPECT_EQ(out, dot_ends<uint8_t>(in, 52));
}

}  // namespace
}  // namespace clsweep::reference
