#include <gtest/gtest.h>

#include <cmath>

#include "analysis/advice.hpp"
#include "samples.hpp"

namespace clsweep {
namespace {

Result timed(const char* device, const std::vector<double>& times, uint64_t first_round = 1,
             uint64_t size = MiB) {
  return samples::in_blocks(samples::result("multiply", device, {size}, {}, 1), times, first_round);
}

std::vector<double> times_by(double factor, std::vector<double> times) {
  for (double& time : times) time *= factor;
  return times;
}

std::vector<Comparison> compared(std::vector<Result> results) {
  return comparisons_of({.devices = samples::machine(), .results = std::move(results)}, 0);
}

const std::vector<double> calm(12, 1.0);

// The machine runs at half its speed for a while.
const std::vector<double> drifting = {1, 1, 1.3, 2, 2, 2, 2, 1.6, 1.1, 1, 1, 1.4};

TEST(Comparisons, VerdictsFollowTheRatioAndItsInterval) {
  EXPECT_EQ(verdict_of(1.05, 1.01, 1.09), Verdict::faster);
  EXPECT_EQ(verdict_of(0.95, 0.91, 0.99), Verdict::slower);
  EXPECT_EQ(verdict_of(1.04, 1.03, 1.05), Verdict::tie);
  EXPECT_EQ(verdict_of(0.96, 0.95, 0.97), Verdict::tie);
  EXPECT_EQ(verdict_of(1.07, 0.99, 1.15), Verdict::tie);
  EXPECT_EQ(verdict_of(1.07, 0.99, 1.16), Verdict::unknown);
  EXPECT_EQ(verdict_of(0.9, 0.8, 1.01), Verdict::unknown);
}

TEST(Comparisons, PairedBlocksCancelTheMachinesDrift) {
  const Comparison paired =
      compared({timed("cl0.0", drifting), timed("openmp", times_by(1.25, drifting))}).at(0);
  EXPECT_TRUE(paired.paired);
  EXPECT_NEAR(paired.ratio, 1.25, 1e-9);
  EXPECT_EQ(paired.verdict, Verdict::faster);

  const Comparison apart =
      compared({timed("cl0.0", drifting), timed("openmp", times_by(1.25, drifting), 13)}).at(0);
  EXPECT_FALSE(apart.paired);
  EXPECT_EQ(apart.verdict, Verdict::unknown);
}

TEST(Comparisons, ChasesOfDifferentLengthsAreComparedLoadForLoad) {
  for (const uint64_t first_round : {1, 13}) {
    std::vector<Result> chases = {timed("cl0.0", calm), timed("serial", calm, first_round)};
    chases[0].metrics["loads"] = 4096;
    chases[1].metrics["loads"] = 1024;
    EXPECT_NEAR(compared(chases).at(0).ratio, 4, 1e-9);
  }
}

TEST(Comparisons, ACloseRaceNamesNoWinner) {
  const auto at = [](double factor) {
    return compared({timed("cl0.0", calm), timed("openmp", times_by(factor, calm))}).at(0);
  };
  const Comparison close = at(1.06);
  EXPECT_LT(close.high / close.ratio, 1.06) << "as wide on its other side, the interval would exclude 1";
  EXPECT_EQ(close.verdict, Verdict::tie);
  EXPECT_EQ(at(1 / 1.06).verdict, Verdict::tie);
  EXPECT_EQ(at(1.15).verdict, Verdict::faster);
}

TEST(Comparisons, AShortRunKnowsTheGainOfAFewCoresLessWell) {
  const auto margin = [](uint64_t cores, double span_seconds) {
    clsweep::Run run{.devices = samples::machine(),
                     .results = {timed("openmp", calm), timed("serial", times_by(2, calm))}};
    for (DeviceInfo& device : run.devices) device.compute_units = device.kind == Kind::serial ? 1 : cores;
    for (Result& result : run.results) result.blocks->span_seconds = span_seconds;
    return comparisons_of(run, 0).at(0).high / 2 - 1;
  };
  EXPECT_GT(margin(2, 2), 1.5 * margin(16, 2));
  EXPECT_LT(margin(2, 200), 1.1 * margin(16, 200));
}

TEST(Comparisons, ASlowCaseIsPairedInTheRoundsThatItTookPartIn) {
  Result slow = timed("serial", {8, 16, 8.8});
  slow.blocks->rounds = {1, 5, 9};
  EXPECT_NEAR(compared({timed("openmp", drifting), slow}).at(0).ratio, 8, 1e-9);
}

TEST(Comparisons, EachPairMeetsOnceAtEachSharedSizeInItsBestForms) {
  Result tuned = timed("openmp", times_by(2, calm));
  tuned.spec.variant = Variant::tuned;
  const auto found = compared(
      {timed("serial", times_by(8, calm)), timed("openmp", times_by(3, calm)), tuned, timed("cl1.0", calm),
       timed("cl1.0", calm, 1, GiB),
       failed({.workload = "multiply", .device = "cl0.0", .size = {MiB}}, Cause::wrong_output, "No.")});
  std::map<std::string, double> ratios;
  for (const Comparison& comparison : found)
    ratios[comparison.spec.device + " " + comparison.against.device] += std::round(comparison.ratio);
  EXPECT_EQ(ratios,
            (std::map<std::string, double>{{"cl1.0 openmp", 2}, {"cl1.0 serial", 8}, {"openmp serial", 4}}));
}

TEST(Comparisons, AreOfWallTimeForTheSameWork) {
  Result gpu = timed("cl1.0", calm);
  gpu.blocks->wall_seconds = times_by(2, calm);
  Result serial = timed("serial", times_by(10, calm));
  gpu.spec.group = serial.spec.group = Group::compute;
  gpu.ops = 4000;
  serial.ops = 1000;  // a slow executor takes fewer steps
  EXPECT_NEAR(compared({gpu, serial}).at(0).ratio, 20, 1e-9);
}

TEST(Comparisons, AWorkloadWithItsCopiesStandsAgainstTheOtherSidesTwin) {
  const auto with_copies = [](const char* device, double factor) {
    Result result = timed(device, times_by(factor, calm));
    result.spec.workload = "with_copies";
    result.spec.twin = "multiply";
    result.spec.params = {{"mode", "pinned"}};
    return result;
  };
  const auto found = compared({with_copies("cl1.0", 4), with_copies("cl0.0", 0.5), timed("cl0.0", calm)});
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].against.workload, "multiply");
  EXPECT_NEAR(found[0].ratio, 0.25, 1e-9);
}

TEST(Comparisons, ADisturbedSideDoesNotLoseByWhatOthersMayHaveTakenFromIt) {
  Result slowed = timed("openmp", times_by(2.5, calm));
  EXPECT_EQ(compared({timed("cl0.0", calm), slowed}).at(0).verdict, Verdict::faster);
  slowed.disturbed = true;
  EXPECT_EQ(compared({timed("cl0.0", calm), slowed}).at(0).verdict, Verdict::unknown);
  EXPECT_EQ(compared({timed("cl0.0", times_by(4, calm)), slowed}).at(0).verdict, Verdict::slower);
}

TEST(Comparisons, TheHeadlineSpeaksOnlyOfSizesThatBothRan) {
  const clsweep::Run run{
      .devices = samples::machine(),
      .results = {timed("cl1.0", calm, 1, KiB), timed("openmp", times_by(0.2, calm), 1, KiB),
                  timed("cl1.0", calm, 1, MiB), timed("openmp", calm, 1, MiB), timed("cl1.0", calm, 1, GiB)}};
  EXPECT_EQ(advise({&run, 1}).headline,
            (std::vector<std::string>{
                "For multiply i32 at 1M elements, Example H100 and OpenMP are about equally fast.",
                "For smaller sizes of multiply i32, OpenMP is fastest at 1K elements."}));
}

TEST(Comparisons, LocalSizesAreToldApartByTheirPairedBlocks) {
  const auto at_local = [](uint64_t local, double factor) {
    return samples::in_blocks(samples::result("fill", "cl0.0", {MiB}, {local}, 1),
                              times_by(factor, drifting));
  };
  const clsweep::Run run{.devices = samples::machine(),
                         .results = {at_local(32, 1.15), at_local(64, 1), at_local(128, 1.005)}};
  EXPECT_EQ(advise({&run, 1}).local_sizes.at(0).tied, std::vector<Extent>{{128}});
}

TEST(Comparisons, AnErraticLocalSizeThatIsFarSlowerIsNotTied) {
  const auto at_local = [](const Extent& local, const std::vector<double>& times) {
    return samples::in_blocks(samples::result("fill", "cl0.0", {MiB}, local, 1), times);
  };
  const std::vector<double> erratic = {5, 1.2, 5, 1.2, 5, 1.2};
  const clsweep::Run run{.devices = samples::machine(),
                         .results = {at_local({64}, calm), at_local({32}, erratic), at_local({}, erratic)}};
  const LocalAdvice advice = advise({&run, 1}).local_sizes.at(0);
  EXPECT_TRUE(advice.tied.empty());
  EXPECT_FALSE(advice.driver_tied);
}

TEST(Comparisons, ANoisySizeDoesNotHideTheDriversClearLossAtAnother) {
  const auto at = [](uint64_t size, const Extent& local, const std::vector<double>& times) {
    return samples::in_blocks(samples::result("fill", "cl1.0", {size}, local, 1), times);
  };
  const std::vector<double> noisy = {1.5, 0.8, 1.5, 0.8, 1.5, 0.8};
  const clsweep::Run run{.devices = samples::machine(),
                         .results = {at(KiB, {64}, calm), at(KiB, {}, noisy), at(MiB, {64}, calm),
                                     at(MiB, {}, times_by(1.06, calm))}};
  const std::vector<LocalAdvice> ranges = advise({&run, 1}).local_sizes;
  ASSERT_EQ(ranges.size(), 1U);
  EXPECT_FALSE(ranges[0].driver_tied);
  EXPECT_NEAR(*ranges[0].driver_slowdown, 1.06, 0.001);
}

}  // namespace
}  // namespace clsweep
