#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "model/intervals.hpp"
#include "samples.hpp"

namespace clsweep {
namespace {

const DeviceInfo cpu = samples::device("openmp", Kind::openmp);

// A run of a case whose true time is 1. The run, and each of its blocks, is off by an amount of its own.
Result draw_run(std::mt19937& random, size_t blocks, double between_blocks, double between_runs) {
  std::normal_distribution<double> normal;
  const double level = between_runs * normal(random);
  std::vector<double> times(blocks);
  std::generate(times.begin(), times.end(),
                [&] { return std::exp(level + between_blocks * normal(random)); });
  Result result = samples::in_blocks(samples::result("fill", "openmp", {MiB}, {}, 1), times);
  set_interval(result, cpu);
  return result;
}

TEST(Intervals, CoverTheTrueTimeAndAreNoWiderThanThatNeeds) {
  std::mt19937 random(3);
  const double between_runs = 0.025;
  for (const size_t blocks : {1, 3, 6, 12}) {
    for (const double between_blocks : {0.03, 0.15}) {
      int covered = 0;
      double width = 0;
      for (int run = 0; run < 1000; ++run) {
        const Estimate found = *draw_run(random, blocks, between_blocks, between_runs).seconds;
        covered += found.low <= 1 && 1 <= found.high ? 1 : 0;
        width += std::log(found.high) - std::log(found.median);
      }
      EXPECT_GE(covered, 900) << blocks << " blocks, " << between_blocks;
      if (blocks < 12) continue;
      EXPECT_LT(width / 1000, 3 * std::hypot(between_runs, between_blocks / 3)) << between_blocks;
    }
  }
}

TEST(Intervals, ManySamplesInFewBlocksDoNotNarrowThem) {
  Result few = samples::in_blocks(samples::result("fill", "openmp", {MiB}, {}, 1), {0.9, 1, 1.1});
  Result many = few;
  many.seconds->samples.assign(200, 1);
  set_interval(few, cpu);
  set_interval(many, cpu);
  EXPECT_EQ(many.seconds->low, few.seconds->low);
  EXPECT_LT(few.seconds->low, 0.9);
}

TEST(Intervals, BlocksTakenInOneStretchSayLessThanBlocksSpreadOut) {
  Result result =
      samples::in_blocks(samples::result("fill", "openmp", {MiB}, {}, 1), {0.8, 0.9, 1, 1, 1.1, 1.2});
  set_interval(result, cpu);
  const double spread_out = result.seconds->high;
  result.blocks->span_seconds = 0.1;
  set_interval(result, cpu);
  EXPECT_GT(result.seconds->high, spread_out * 1.1);
}

TEST(Intervals, OneWildBlockHardlyWidensThem) {
  std::vector<double> times = {0.98, 1.01, 0.99, 1.02, 1, 1, 1.01, 0.99, 1, 1.02, 0.98, 1.03};
  const auto high = [&] {
    Result result = samples::in_blocks(samples::result("fill", "openmp", {MiB}, {}, 1), times);
    set_interval(result, cpu);
    return result.seconds->high;
  };
  const double calm = high();
  times.back() = 30;
  EXPECT_NEAR(high(), calm, 0.01);
}

TEST(Intervals, ASteadyGpuIsKnownToWithinOnePercent) {
  Result result = samples::in_blocks(
      samples::result("fill", "cl1.0", {GiB}, {}, 1),
      {1e-3, 1.001e-3, 0.999e-3, 1e-3, 1.002e-3, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3});
  set_interval(result, samples::device("cl1.0", Kind::gpu));
  EXPECT_FALSE(result.noisy());
  set_interval(result, cpu);
  EXPECT_TRUE(result.noisy());
}

TEST(Statistics, FewSamplesAreNeverPrecise) {
  EXPECT_FALSE(estimate({1, 1, 1, 1, 1}).precise());
  EXPECT_TRUE(estimate({1, 1, 1, 1, 1, 1.009}).precise());
  EXPECT_FALSE(estimate({1, 1, 1, 1, 1, 1.02}).precise());
}

TEST(Statistics, WarmUpEndsWhenTimesStopFalling) {
  EXPECT_FALSE(settled(std::vector<double>{9, 5, 3}));
  EXPECT_TRUE(settled(std::vector<double>{9, 5, 3, 3.1, 2.99}));
}

TEST(Statistics, DigitsFollowTheInterval) {
  EXPECT_EQ(supported_digits(3108, 0.001), 4);
  EXPECT_EQ(supported_digits(3108, 0.01), 3);
  EXPECT_EQ(supported_digits(3108, 0.5), 2);
}

TEST(Clocks, FalseEventTimesAreNoticed) {
  const Overhead overhead{20e-6, 15e-6};
  EXPECT_TRUE(events_plausible(Timing::of_launch(1015e-6, 1000e-6), overhead));
  EXPECT_TRUE(events_plausible(Timing::of_launch(18e-6, 0.5e-6), overhead));
  for (const double event : {0.0, 1e-9, 10e-3 / 42, 8e-3, 11e-3}) {
    EXPECT_FALSE(events_plausible(Timing::of_launch(10e-3, event), overhead)) << event;
  }
  EXPECT_FALSE(events_plausible(Timing::of_launch(90e-6, 3e-6), overhead));
}

TEST(Clocks, CompilingIsTakenOffAFirstLaunchOnlyByAClockThatHolds) {
  const Timing first = Timing::of_launch(0.13, 0.01);
  EXPECT_LT(without_compiling(first, Timing::of_launch(0.0101, 0.01)).wall(), 0.012);
  EXPECT_EQ(without_compiling(first, Timing::of_launch(0.23, 0.01)).wall(), 0.13);
  EXPECT_EQ(without_compiling(first, Timing::of_launch(16e-6, 0.3e-6)).wall(), 0.13);  // a dropped launch
}

TEST(Clocks, OneDroppedLaunchMakesASampleDoubtful) {
  const Timing checked = Timing::of_launch(90e-6, 70e-6);
  Timing sample = Timing::of_launch(60e-6, 45e-6);
  EXPECT_FALSE(implausibly_fast(sample, checked));
  sample += Timing::of_launch(16e-6, 0.3e-6);
  EXPECT_TRUE(implausibly_fast(sample, checked));
  EXPECT_TRUE(implausibly_fast(Timing::of_batch(1, 5e-3), Timing::of_batch(1, 10e-3)));
}

TEST(Clocks, ADroppedLaunchThatWakesSlowlyDoesNotVouchForItself) {
  const Timing real = Timing::of_launch(80e-6, 20e-6);
  const Timing dropped = Timing::of_launch(90e-6, 0.3e-6);
  EXPECT_TRUE(implausibly_fast(dropped, slower_of(real, dropped)));
  EXPECT_TRUE(implausibly_fast(dropped, slower_of(dropped, real)));
  EXPECT_FALSE(implausibly_fast(real, slower_of(real, dropped)));
}

}  // namespace
}  // namespace clsweep
