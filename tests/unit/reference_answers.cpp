// The references against literal values, and the vectorised candidates against the references.
#include <gtest/gtest.h>

#include <set>

#include "reference/add.hpp"
#include "reference/copy.hpp"
#include "reference/dot.hpp"
#include "reference/fill.hpp"
#include "reference/fma.hpp"
#include "reference/group_index.hpp"
#include "reference/index.hpp"
#include "reference/loops.hpp"
#include "reference/mandelbrot.hpp"
#include "reference/multiply.hpp"
#include "reference/random.hpp"
#include "reference/reduction.hpp"
#include "reference/scale.hpp"
#include "reference/sum.hpp"
#include "reference/triad.hpp"

namespace clsweep::reference {
namespace {

TEST(Reference, ElementWiseWorkloads) {
  EXPECT_EQ(Multiply::element(0, -7, 6), -42);
  EXPECT_EQ(Multiply::element(0, 1.5F, 0.25F), 0.375F);
  EXPECT_EQ(Fill::element(9, 2.5), 2.5);
  EXPECT_EQ(Copy::element(9, 4), 4);
  EXPECT_EQ(Scale::element(9, 4, 3), 12);
  EXPECT_EQ(Add::element(9, 4, 3), 7);
  EXPECT_EQ(Triad::element(9, 1, 2, 3), 7);
  EXPECT_EQ(Dot::term(2, 3), 6);
}

TEST(Reference, IndexWrapsAndRoundsToNearest) {
  EXPECT_EQ(Index::element<int32_t>(2147483648), INT32_MIN);
  EXPECT_EQ(Index::element<int32_t>(4294967301), 5);
  EXPECT_EQ(Index::element<float>(16777217), 16777216.0F);
  EXPECT_EQ(Index::element<float>(16777219), 16777220.0F);
  EXPECT_EQ(Index::element<double>(4294967301), 4294967301.0);
}

TEST(Reference, GroupIndex) {
  std::vector<int32_t> row(16);
  GroupIndex{16, 4, 4}.write_row(row.data(), 0, 0, 16);
  EXPECT_EQ(row, (std::vector{0, 1, 2, 3, 16, 17, 18, 19, 32, 33, 34, 35, 48, 49, 50, 51}));
  EXPECT_EQ((GroupIndex{16, 4, 4}.element(4, 4)), 80);
  const GroupIndex ragged{1003, 5, 3};
  EXPECT_EQ(ragged.element(0, 3), 3015);
  row.resize(1000);
  ragged.write_row(row.data(), 3, 7, row.size());
  for (uint64_t k = 0; k < row.size(); ++k) EXPECT_EQ(row[k], ragged.element(3 + k, 7));
}

TEST(Reference, InputsAreSeededBoundedAndVaried) {
  const Random random(1, 0);
  std::set<int32_t> seen;
  for (uint64_t i = 0; i < 5000; ++i) {
    seen.insert(random.bounded<int32_t>(i));
    EXPECT_EQ(3.0 * random.bounded<float>(i), 3.0F * random.bounded<float>(i));
    const auto coarse = random.coarse<float>(i);
    EXPECT_EQ(static_cast<double>(coarse) * coarse, static_cast<float>(coarse * coarse));
  }
  EXPECT_GT(seen.size(), 4000U);
  EXPECT_TRUE(*seen.begin() > -32768 && *seen.rbegin() < 32768 && !seen.contains(0));
  EXPECT_NE(random.bits(5), Random(2, 0).bits(5));
  EXPECT_NE(random.bits(5), Random(1, 1).bits(5));
  EXPECT_NE(random.bits(5), random.bits(5 + (uint64_t{1} << 32)));
}

TEST(Reference, StreamingWritesEveryElementAndNoMore) {
  alignas(64) std::array<int32_t, 64> out{};
  generate_streaming(out.data(), 100, 37, [](uint64_t i) { return static_cast<int32_t>(i); });
  for (int k = 0; k < 64; ++k) EXPECT_EQ(out[k], k < 37 ? 100 + k : 0);
}

TEST(Reference, HalfPrecision) {
  EXPECT_EQ(Half::of(1).bits, 0x3C00);
  EXPECT_EQ(Half::of(-0.3).bits, 0xB4CD);
  EXPECT_EQ(Half::of(0x1p-24).bits, 1);
  EXPECT_EQ(round_to_half(2049), 2048);
  EXPECT_EQ(round_to_half(2051), 2052);
  for (uint16_t bits = 0; bits <= 0x7C00; ++bits) ASSERT_EQ(Half::of(Half{bits}.value()).bits, bits);
}

TEST(Reference, ChainsTakeLiteralSteps) {
  std::array<uint32_t, 1> integer = {3};
  run_chains<uint32_t>(integer, 2, Rounding::fused);
  EXPECT_EQ(integer[0], 147U);  // y = 3 * 3 + 3, x = 12 * 12 + 3
  std::array<double, 1> real = {1};
  run_chains<double>(real, 2, Rounding::separate);
  EXPECT_NEAR(real[0], -1.09, 1e-6);
}

// Whichever even number of steps a kernel leaves out, some chain must end elsewhere.
template <class T>
void expect_steps_to_show() {
  // In f32 most chains end in one long cycle, so it takes the workload's number of starts.
  std::vector<T> values(256);
  for (size_t k = 0; k < values.size(); ++k) values[k] = Random(1, 1).bounded<T>(k);
  std::set<std::string> states;
  for (size_t pairs = 1; pairs <= 4096; ++pairs) {
    run_chains(std::span<T>(values), 2, Rounding::fused);
    states.emplace(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    ASSERT_EQ(states.size(), pairs);
  }
  for (const T value : values) EXPECT_LE(std::abs(value), 1.9F);
}

TEST(Reference, ChainsStayFiniteAndShowTheirLength) {
  expect_steps_to_show<float>();
  expect_steps_to_show<double>();
  const auto after = [](uint64_t steps) {
    std::vector<Half> halves = {Half::of(0.6), Half::of(0.9), Half::of(1.3), Half::of(1.45)};
    run_chains(halves, steps, Rounding::fused);
    std::vector<double> values(halves.size());
    std::transform(halves.begin(), halves.end(), values.begin(), [](Half half) { return half.value(); });
    return values;
  };
  const std::vector<double> full = after(8192);
  for (const double value : full) EXPECT_LT(std::abs(value), 4);
  for (const uint64_t fewer : {8190, 8128, 7680, 4096, 1024, 0}) EXPECT_NE(after(fewer), full);
}

TEST(Reference, HostChainsMatchTheReference) {
  std::vector<float> in(201);
  for (size_t k = 0; k < in.size(); ++k) in[k] = Random(1, 0).bounded<float>(k);
  std::vector<float> out(in.size());
  host_chains<12>(in.data(), out.data(), in.size(), 50, false);
  std::vector<float> fused = in;
  std::vector<float> separate = in;
  run_chains<float>(fused, 50, Rounding::fused);
  run_chains<float>(separate, 50, Rounding::separate);
  EXPECT_NE(fused, separate);
  EXPECT_TRUE(out == fused || out == separate);
}

TEST(Reference, EveryOrderAddsEveryTermOnce) {
  const auto term = [](uint64_t i) { return static_cast<int32_t>(i + 1); };
  for (const SumOrder order :
       {SumOrder{1000, 1, 1, 6}, SumOrder{1000, 16, 3, 5, false}, SumOrder{3, 16, 4, 1}}) {
    std::vector<int32_t> sums(order.groups());
    replay_sums(sums.data(), 0, sums.size(), order, term);
    EXPECT_EQ(fold<int32_t>(sums), static_cast<int32_t>(order.n * (order.n + 1) / 2));
  }
}

TEST(Reference, ARunningTotalLosesWhatATreeKeeps) {
  const auto term = [](uint64_t i) { return i == 0 ? 16777216.0F : 1.0F; };
  float running = 0;
  host_sums<1>(&running, 0, 1, {.n = 8, .items = 8}, term);
  EXPECT_EQ(running, 16777216.0F);
  float tree = 0;
  replay_sums(&tree, 0, 1, {.n = 8, .local = 8}, term);
  EXPECT_EQ(tree, 16777222.0F);

  ExactSum exact;
  for (const double value : {0.5, 0.25, 0.25, 0x1p-53}) exact.add(value);
  EXPECT_EQ(exact.relative_error(1), 0x1p-53);
}

TEST(Reference, Mandelbrot) {
  const Mandelbrot<float> view(96, 80);
  EXPECT_EQ(view.element(72, 40), 256);  // 0 never escapes
  EXPECT_EQ(view.element(88, 40), 5);    // 0.5, 0.75, 1.06, 1.63, 3.15
  EXPECT_EQ(view.element(0, 0), 1);
  std::vector<int32_t> row(95);
  view.write_row(row.data(), 1, 31, row.size());
  for (uint64_t k = 0; k < row.size(); ++k) EXPECT_EQ(row[k], view.element(1 + k, 31));
}

}  // namespace
}  // namespace clsweep::reference
