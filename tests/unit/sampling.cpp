// Which blocks a case takes, and which of them make its result.
#include <gtest/gtest.h>

#include "measure/evidence.hpp"
#include "measure/quota.hpp"
#include "samples.hpp"
#include "sensors/load.hpp"

namespace clsweep {
namespace {

Timing launch_of(double seconds) { return Timing::of_launch(seconds, 0.99 * seconds); }

// Takes blocks until the quota is met. Those in [busy_from, busy_until) are disturbed, and slow.
std::vector<Block> blocks_for(const Quota& quota, size_t busy_from = 0, size_t busy_until = 0) {
  std::vector<Block> blocks;
  while (!quota.met(blocks)) {
    const bool busy = blocks.size() >= busy_from && blocks.size() < busy_until;
    std::vector<Timing> timings(quota.next_samples(blocks), launch_of(busy ? 3 : 1));
    timings.back() = launch_of(busy ? 3.3 : 1.1);
    blocks.push_back({.round = blocks.size() + 1, .disturbed = busy, .samples = timings});
  }
  return blocks;
}

size_t samples_in(const std::vector<Block>& blocks) {
  return std::accumulate(blocks.begin(), blocks.end(), size_t{0},
                         [](size_t sum, auto& block) { return sum + block.samples.size(); });
}

TEST(Quota, SlowCasesTakeFewerBlocksInRoundsThatFastOnesShare) {
  for (const auto& [sample_seconds, count] :
       {std::pair{0.001, 48U}, {0.004, 24U}, {0.008, 12U}, {0.03, 6U}, {0.2, 3U}}) {
    const Quota quota({}, {}, sample_seconds);
    std::vector<Block> blocks = blocks_for(quota);
    EXPECT_EQ(blocks.size(), count);
    blocks.pop_back();
    EXPECT_EQ(quota.next_round(blocks), 48 - 48 / count);
  }
  EXPECT_EQ(samples_in(blocks_for(Quota({}, {.case_seconds = 0.2}, 0.001))), 3 * 48U);
  EXPECT_EQ(blocks_for(Quota({}, {}, 0.001, true)).size(), 6U);
}

TEST(Quota, RepetitionsAreKeptExactlyWhateverDisturbsThem) {
  for (const uint64_t repetitions : {1, 5, 13, 48, 49, 100}) {
    for (const size_t busy_until : {0, 2, 1000}) {
      const Quota quota({}, {.repetitions = repetitions}, 1);
      const auto counted = quota.that_count(blocks_for(quota, 1, busy_until));
      EXPECT_EQ(samples_in(counted), repetitions);
      EXPECT_EQ(counted.size(), std::min<uint64_t>(repetitions, 48));
    }
  }
}

TEST(Quota, DisturbedBlocksAreTakenAgainAndNeverReplaceQuietOnes) {
  const Quota quota({}, {}, 0.001);
  const auto quiet_and_all = [&](size_t busy_from, size_t busy_until) {
    const auto counted = quota.that_count(blocks_for(quota, busy_from, busy_until));
    const auto quiet =
        std::count_if(counted.begin(), counted.end(), [](auto& block) { return !block.disturbed; });
    return std::pair<size_t, size_t>(quiet, counted.size());
  };
  EXPECT_EQ(quiet_and_all(3, 7), (std::pair<size_t, size_t>(48, 48)));
  EXPECT_EQ(quiet_and_all(4, 1000), (std::pair<size_t, size_t>(4, 4)));
  EXPECT_EQ(quiet_and_all(0, 1000), (std::pair<size_t, size_t>(0, 72)));
}

TEST(Quota, OnlyAFreeNumberOfSamplesMayBeCutShort) {
  std::vector<Block> blocks(3, {.samples = {launch_of(1)}});
  EXPECT_TRUE(Quota({}, {}, 0.001).passable(blocks));
  EXPECT_FALSE(Quota({}, {.repetitions = 5}, 0.001).passable(blocks));
  blocks.pop_back();
  EXPECT_FALSE(Quota({}, {}, 0.001).passable(blocks));
}

Result result_after(const std::vector<Block>& blocks, double final_check_seconds) {
  FinalCheck check{.result = {.timer = Timer::event}, .checked = launch_of(final_check_seconds)};
  return result_of(check, blocks, true, samples::device("cl0.0", Kind::cpu_opencl));
}

TEST(Evidence, ASlowSpellDuringTheFinalCheckReplacesNothing) {
  const Result result = result_after(std::vector<Block>(6, {.samples = {launch_of(0.01)}}), 0.05);
  EXPECT_EQ(result.wall_seconds, 0.01);
  EXPECT_TRUE(result.notes.empty());
}

TEST(Evidence, DoubtedSamplesCountOnlyOnceACheckedLaunchHasBeenAsFast) {
  std::vector<Block> blocks(3,
                            {.samples = {launch_of(0.01), launch_of(0.01)}, .checked = {3, launch_of(0.05)}});
  const Result replaced = result_after(blocks, 0.05);
  EXPECT_EQ(replaced.wall_seconds, 0.05);
  EXPECT_EQ(replaced.seconds->samples.size(), 6U);
  EXPECT_TRUE(replaced.has_note(Note::Code::many_samples_replaced));

  std::vector<Block> mostly_slow(2, {.samples = {launch_of(0.05), launch_of(0.05)}});
  mostly_slow.push_back(blocks.front());
  EXPECT_TRUE(result_after(mostly_slow, 0.05).has_note(Note::Code::samples_replaced));

  blocks.back().checked.back() = launch_of(0.011);
  EXPECT_EQ(result_after(blocks, 0.05).wall_seconds, 0.01);
}

// Of two cores, we use one all the time, and others use `others(time)` more.
std::vector<bool> verdicts_under(const std::function<double(double)>& others, bool kernel_counts = true) {
  LoadReading now{.all = {.cores = 2}};
  LoadMonitor monitor(now);
  std::vector<bool> verdicts;
  for (int step = 0; step < 40; ++step) {
    const double busy = 1 + others(now.at_seconds);
    now.at_seconds += 0.05;
    now.own_seconds += 0.05;
    if (kernel_counts) now.all = {2, now.all.busy + 0.05 * busy, now.all.not_busy + 0.05 * (2 - busy)};
    monitor.add(now);
    verdicts.push_back(monitor.busy());
  }
  return verdicts;
}

TEST(Load, IsNoticedWhileItLastsAndOurOwnNever) {
  const auto verdicts = verdicts_under([](double at) { return at > 0.99 && at < 1.49 ? 1 : 0.1; });
  EXPECT_EQ(std::count(verdicts.begin(), verdicts.begin() + 20, true), 0);
  EXPECT_EQ(std::count(verdicts.begin() + 22, verdicts.begin() + 30, true), 8);
  EXPECT_EQ(std::count(verdicts.begin() + 34, verdicts.end(), true), 0);
}

TEST(Load, TimeThatTheHypervisorTakesCountsOnceItIsMuch) {
  for (const double stolen : {1.0, 4.0}) {
    LoadMonitor monitor({.all = {.cores = 16}});
    monitor.add({.at_seconds = 1,
                 .all = {.cores = 16, .busy = 8, .not_busy = 8, .stolen = stolen},
                 .own_seconds = 8});
    EXPECT_EQ(monitor.busy(), stolen > 1);
  }
}

TEST(Load, ASandboxThatCountsNothingIsNotBusy) {
  EXPECT_FALSE(contains(verdicts_under([](double) { return 0; }, false), true));
}

}  // namespace
}  // namespace clsweep
