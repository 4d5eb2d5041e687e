#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "model/statistics.hpp"
#include "model/timing.hpp"

namespace clsweep {
namespace {

// Skewed like real timings, with a median of 1.
Estimate draw(std::mt19937& random, size_t count) {
  std::lognormal_distribution<double> time(0, 0.2);
  std::vector<double> samples(count);
  std::generate(samples.begin(), samples.end(), [&] { return time(random); });
  return estimate(samples);
}

TEST(Statistics, IntervalHasTheTabulatedRanks) {
  for (const auto& [count, rank] : {std::pair{6, 1}, {10, 2}, {20, 6}, {100, 40}, {2000, 956}}) {
    std::vector<double> samples(count);
    std::iota(samples.rbegin(), samples.rend(), 1.0);
    const Estimate found = estimate(samples);
    EXPECT_EQ(found.median, (count + 1) / 2.0);
    EXPECT_EQ(found.low, rank);
    EXPECT_EQ(found.high, count + 1 - rank);
    EXPECT_EQ(found.samples, samples);
  }
}

TEST(Statistics, IntervalCoversAKnownMedianAbout95TimesIn100) {
  std::mt19937 random(3);
  for (const size_t count : {6, 17, 44, 200}) {
    int covered = 0;
    for (int round = 0; round < 2000; ++round) {
      const Estimate found = draw(random, count);
      covered += found.low <= 1 && 1 <= found.high ? 1 : 0;
    }
    EXPECT_GE(covered, 1870) << count;
    EXPECT_LE(covered, 1960) << count;
  }
}

TEST(Statistics, EqualCasesTieAndUnequalOnesDoNot) {
  std::mt19937 random(4);
  int equal = 0;
  int unequal = 0;
  for (int round = 0; round < 500; ++round) {
    equal += tied(draw(random, 30), draw(random, 30)) ? 1 : 0;
    unequal += tied(draw(random, 30), draw(random, 30).scaled(1.6)) ? 1 : 0;
  }
  EXPECT_GE(equal, 475);
  EXPECT_LE(unequal, 5);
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

TEST(Clocks, OneDroppedLaunchMakesASampleDoubtful) {
  const Timing checked = Timing::of_launch(90e-6, 70e-6);
  Timing sample = Timing::of_launch(60e-6, 45e-6);
  EXPECT_FALSE(implausibly_fast(sample, checked));
  sample += Timing::of_launch(16e-6, 0.3e-6);
  EXPECT_TRUE(implausibly_fast(sample, checked));
  EXPECT_TRUE(implausibly_fast(Timing::of_batch(1, 5e-3), Timing::of_batch(1, 10e-3)));
}

}  // namespace
}  // namespace clsweep
