// Long case times, the places of threads, the names of Arm cores, and the clock behind a GPU's peak.
#include <gtest/gtest.h>

#include "measure/evidence.hpp"
#include "measure/quota.hpp"
#include "platform/threads.hpp"
#include "samples.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {
namespace {

struct Sampled {
  size_t samples = 0;
  double seconds = 0;
  double longest_block = 0;
};

// A case that stays noisy, whose samples take `change` times as long as they did at first.
Sampled sampled_with(const Sampling& sampling, double first_seconds = 0.001, double change = 1) {
  const double sample_seconds = std::max(first_seconds, least_sample_seconds({}, sampling));
  Quota quota({}, sampling, sample_seconds);
  std::vector<Block> blocks;
  Sampled all;
  while (!quota.met(blocks)) {
    std::vector<Timing> timings(quota.next_samples(blocks), Timing::of_batch(1, change * sample_seconds));
    timings.back().total_wall *= 1.02;
    const double seconds = change * sample_seconds * static_cast<double>(timings.size());
    all = {all.samples + timings.size(), all.seconds + seconds, std::max(all.longest_block, seconds)};
    quota.spend(seconds);
    blocks.push_back({.samples = timings});
  }
  return all;
}

TEST(LongCaseTime, IsFilledWithFewSamplesInShortBlocks) {
  for (const double seconds : {1.0, 30.0, 100.0}) {
    const Sampled all = sampled_with({.case_seconds = seconds, .timeout_seconds = 1000});
    EXPECT_NEAR(all.seconds, seconds, seconds / 50);
    EXPECT_LE(all.samples, 1010U);
    EXPECT_LE(all.longest_block, 0.25);
  }
  EXPECT_LE(sampled_with({.case_seconds = 30}, 0.001, 0.001).samples, 4010U);
}

TEST(LongCaseTime, EndsBeforeTheTimeout) {
  EXPECT_NEAR(sampled_with({.case_seconds = 30, .timeout_seconds = 5}).seconds, 4, 0.1);
  EXPECT_LT(sampled_with({.case_seconds = 30, .timeout_seconds = 5}, 0.001, 5).seconds, 5);
}

TEST(LongCaseTime, ChangesNothingAtTheDefaultOrWithRepetitions) {
  EXPECT_EQ(sampled_with({}, 1e-6).samples, 48 * 8U);
  EXPECT_EQ(sampled_with({.repetitions = 7, .case_seconds = 30}).samples, 7U);
  EXPECT_EQ(least_sample_seconds({.variant = Variant::tuned}, {}), 0);
}

TEST(LongCaseTime, IsNotSpentOnAPreciseCase) {
  Quota quota({}, {.case_seconds = 30}, 0.03, true);
  std::vector<Block> blocks(6, {.samples = {2, Timing::of_launch(0.03, 0.0299)}});
  const DeviceInfo gpu = samples::device("cl1.0", Kind::gpu);
  EXPECT_FALSE(quota.met(blocks));
  EXPECT_FALSE(is_noisy({}, blocks, gpu));
  quota.settle();
  EXPECT_TRUE(quota.met(blocks));
  blocks[0] = blocks[1] = {.samples = {2, Timing::of_launch(0.04, 0.0399)}};
  EXPECT_TRUE(is_noisy({}, blocks, gpu));
}

TEST(Threads, SharePlacesOnlyWhereNoArrangementAvoidsIt) {
  EXPECT_EQ(places_to_themselves({{0}, {0}, {0}}), 1U);
  EXPECT_EQ(places_to_themselves({{0, 1}, {0, 1}, {0, 1}}), 2U);
  EXPECT_EQ(places_to_themselves({{0, 1}, {1, 2}, {0, 1}}), 3U);
  EXPECT_EQ(places_to_themselves({{0, 1, 2, 3}, {0}, {0}, {1}}), 3U);
}

TEST(Threads, AreSpreadOverCoresBeforeTheyShareOne) {
  using Places = std::vector<unsigned>;
  const std::vector<machine::Cpus> fast_and_slow = {{0, 1}, {2, 3}, {4}, {5}};
  EXPECT_EQ(spread_over(fast_and_slow, 1), Places({0}));
  EXPECT_EQ(spread_over(fast_and_slow, 2), Places({0, 4}));
  EXPECT_EQ(spread_over(fast_and_slow, 4), Places({0, 2, 4, 5}));
  EXPECT_EQ(spread_over(fast_and_slow, 6), Places({0, 2, 4, 5, 1, 3}));
  EXPECT_EQ(spread_over({{3}, {7}}, 3), Places({3, 7, 3}));
}

TEST(ArmNames, GiveEachDesignOnceAndUnknownOnesByNumber) {
  EXPECT_EQ(arm_model({{0x41, 0xd4f}, {0x41, 0xd4f}}), "Arm Neoverse-V2");
  EXPECT_EQ(arm_model({{0x61, 0x022}, {0x61, 0x023}}), "Apple M1");
  EXPECT_EQ(arm_model({{0x41, 0xd07}, {0x4e, 0x003}, {0x41, 0xd07}}), "Arm Cortex-A57 + NVIDIA Denver 2");
  EXPECT_EQ(arm_model({{0x41, 0xfff}, {0x07, 0x001}}), "Arm part 0xfff + Arm implementer 0x07 part 0x001");
}

// A card with 1000 cores and a highest clock of 3000 MHz, whose copy ran at 2700 MHz.
TheoreticalPeaks peaks_after_arithmetic(const Facts& conditions, double gflops) {
  DeviceInfo gpu = samples::device("cl1.0", Kind::gpu);
  gpu.conditions = {{"max_sm_clock_mhz", "3000"}, {"cuda_cores", "1000"}};
  std::vector<Result> results = {samples::result("copy", gpu.id, {MiB}, {}, 1),
                                 samples::result("fma", gpu.id, {MiB}, {}, 1)};
  results[0].conditions = {{"sm_clock_mhz", "2700"}, {"throttle", "none"}};
  results[1].conditions = conditions;
  results[1].spec.role = Role::arithmetic;
  results[1].spec.type = Type::f32;
  results[1].ops = static_cast<uint64_t>(gflops * 1e9);
  set_theoretical_peaks(gpu, results);
  return gpu.theoretical.value_or(TheoreticalPeaks{});
}

TEST(TheoreticalPeak, FollowsTheArithmeticsOwnClockUnlessItIsAilingOrRefuted) {
  EXPECT_EQ(peaks_after_arithmetic({{"sm_clock_mhz", "2500"}}, 4900).gflops_f32, 5000);
  EXPECT_EQ(peaks_after_arithmetic({{"sm_clock_mhz", "900"}, {"throttle", "power brake"}}, 1700).gflops_f32,
            5400);
  EXPECT_EQ(peaks_after_arithmetic({{"sm_clock_mhz", "210"}}, 4900).gflops_f32, 6000);
}

TEST(Conditions, KeepTheHighestClockAndAnyThrottling) {
  Facts seen;
  add_reading(seen, {{"sm_clock_mhz", "900"}, {"throttle", "none"}, {"temperature_c", "70"}});
  add_reading(seen, {{"sm_clock_mhz", "2520"}, {"throttle", "power cap"}, {"temperature_c", "80"}});
  add_reading(seen, {{"sm_clock_mhz", "210"}, {"throttle", "none"}, {"temperature_c", "75"}});
  EXPECT_EQ(seen, (Facts{{"sm_clock_mhz", "2520"}, {"throttle", "power cap"}, {"temperature_c", "75"}}));
  add_reading(seen, {{"throttle", "thermal slowdown"}});
  add_reading(seen, {{"throttle", "power cap"}});
  EXPECT_EQ(seen.at("throttle"), "thermal slowdown");
}

}  // namespace
}  // namespace clsweep
