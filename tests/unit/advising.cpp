#include <gtest/gtest.h>

#include "analysis/advice.hpp"
#include "analysis/summary.hpp"
#include "analysis/warnings.hpp"
#include "samples.hpp"

namespace clsweep {
namespace {

using samples::result;

Run run_of(std::vector<Result> results) {
  return {.info = {.build_type = "Release"}, .devices = samples::machine(), .results = std::move(results)};
}

Advice advice_on(std::vector<Result> results, std::optional<double> fraction = std::nullopt) {
  return advise(std::vector{run_of(std::move(results))}, fraction);
}

TEST(Advice, FindsTheBestItsTiesAndWhatTheDriverLoses) {
  const Advice advice = advice_on(
      {result("fill", "cl1.0", {MiB}, {}, 2.0), result("fill", "cl1.0", {MiB}, {64}, 4.0),
       result("fill", "cl1.0", {MiB}, {128}, 1.05), result("fill", "cl1.0", {MiB}, {256}, 1.05, 0.1),
       result("fill", "cl1.0", {MiB}, {512}, 1.0), result("fill", "cl1.0", {MiB}, {1024}, 1.008),
       failed({.workload = "fill", .device = "cl1.0", .size = {MiB}, .local = {32}}, Cause::wrong_output,
              "No.")});
  ASSERT_EQ(advice.local_sizes.size(), 1U);
  EXPECT_EQ(advice.local_sizes[0].best, Extent{512});
  EXPECT_EQ(advice.local_sizes[0].tied, (std::vector<Extent>{{256}, {1024}}));
  EXPECT_EQ(advice.local_sizes[0].driver_slowdown, 2.0);
}

TEST(Advice, TellsShapesApartAndMergesSizesThatAgree) {
  std::vector<Result> results;
  for (const uint64_t side : {64, 128, 256}) {
    results.push_back(result("group_index", "cl1.0", {side, side}, {16, 4}, side < 256 ? 1 : 3));
    results.push_back(result("group_index", "cl1.0", {side, side}, {4, 16}, 2));
  }
  const auto ranges = advice_on(results).local_sizes;
  ASSERT_EQ(ranges.size(), 2U);
  EXPECT_EQ(ranges[0].best, (Extent{16, 4}));
  EXPECT_EQ(ranges[0].size_to, (Extent{128, 128}));
  EXPECT_EQ(ranges[1].best, (Extent{4, 16}));
}

TEST(Advice, ThePortableSizeHasTheLeastWorstLossAcrossFiles) {
  const auto sweep = [](double small, double middle, double large) {
    return run_of({result("fill", "cl1.0", {MiB}, {32}, small), result("fill", "cl1.0", {MiB}, {128}, middle),
                   result("fill", "cl1.0", {MiB}, {512}, large)});
  };
  const PortableAdvice everywhere = advise(std::vector{sweep(1, 1.2, 3), sweep(2, 1.3, 1)}).portable.back();
  EXPECT_EQ(everywhere.device, "all");
  EXPECT_EQ(everywhere.local, Extent{128});
  EXPECT_DOUBLE_EQ(everywhere.worst_slowdown, 1.3);
}

TEST(Advice, FindsAKnownCrossoverOnTheWallClock) {
  std::vector<Result> results;
  for (uint64_t size = KiB; size <= MiB; size *= 4) {
    const double n = static_cast<double>(size) / KiB;
    results.push_back(result("multiply", "serial", {size}, {}, 10 * n));
    results.push_back(result("multiply", "openmp", {size}, {}, size == KiB ? 500 : n / 2));
    results.push_back(result("multiply", "cl1.0", {size}, {}, n));
    results.back().wall_seconds = 100 + n;
    results.push_back(result("multiply_end_to_end", "cl1.0", {size}, {}, 100 + 30 * n));
    results.back().spec.group = Group::transfer;
    results.back().spec.twin = "multiply";
  }
  const Advice advice = advice_on(results, 0.8);
  ASSERT_EQ(advice.offload.size(), 2U);
  const OffloadAdvice& serial = advice.offload[0];
  EXPECT_EQ(serial.resident.from, 16 * KiB);
  EXPECT_FALSE(serial.with_transfers.value_or(serial.resident).from);
  EXPECT_EQ(serial.launches_to_repay, 4U);  // 29696 / 9116
  EXPECT_NEAR(serial.resident.program_speed_up.value_or(0), 3.4745, 1e-3);
  EXPECT_NEAR(advice.ceiling.value_or(0), 5, 1e-9);
  EXPECT_FALSE(advice.offload[1].resident.from);  // one early win is no crossover
  EXPECT_FALSE(advice.offload[1].launches_to_repay);
}

TEST(Advice, GivesTheCommandForWhatIsMissing) {
  const Advice advice = advice_on({result("fill", "cl1.0", {MiB}, {}, 1)});
  EXPECT_TRUE(advice.local_sizes.empty() && advice.offload.empty());
  ASSERT_EQ(advice.missing.size(), 4U);
  const std::string& command = advice.missing[3].command;
  EXPECT_TRUE(command.starts_with("clsweep run --devices cl1.0,openmp,serial --workloads ")) << command;
  EXPECT_NE(command.find("multiply,multiply_end_to_end"), std::string::npos);
}

// Beside `multiply`, a product whose arithmetic outgrows its copies.
std::vector<Result> two_offloads(const std::vector<std::string>& hosts) {
  std::vector<Result> results;
  const auto add = [&](const std::string& name, Group group, const Extent& size, double on_host,
                       double copies) {
    const size_t first = results.size();
    for (const std::string& host : hosts) results.push_back(result(name, host, size, {}, on_host));
    results.push_back(result(name, "cl1.0", size, {}, on_host / 20));
    for (Result& made : std::span(results).subspan(first)) made.spec.group = group;
    results.push_back(result(name + "_copied", "cl1.0", size, {}, on_host / 20 + copies));
    results.back().spec.group = Group::transfer;
    results.back().spec.twin = name;
  };
  for (const uint64_t side : {64, 512, 4096}) {
    const auto n = static_cast<double>(side);
    add("product", Group::compute, {side, side}, n * n * n, 100 * n * n);
  }
  for (const uint64_t size : {KiB, 32 * KiB, MiB, GiB}) add("multiply", Group::basic, {size}, 1, 2);
  return results;
}

TEST(Advice, ShowsFromWhichShapeArithmeticRepaysItsCopies) {
  const Advice advice = advice_on(two_offloads({"openmp", "serial"}));
  ASSERT_EQ(advice.offload.size(), 4U);
  const Crossover copied = advice.offload[1].with_transfers.value_or(Crossover{});
  EXPECT_EQ(copied.from, 512U * 512);
  EXPECT_EQ(copied.from_size, (Extent{512, 512}));
  EXPECT_EQ(advice.headline.at(2),
            "If the data must be copied to the device and back for every launch, Example H100 is faster than "
            "OpenMP for product i32 from 512x512 to 4096x4096 elements: 13.4x as fast at 4096x4096.");
  EXPECT_EQ(advice.headline.at(3),
            "If the data must be copied to the device and back for every launch, Example H100 is slower than "
            "OpenMP for multiply i32 from 1K to 1G elements: 0.49x as fast at 1G. At that size, 3 launches "
            "on the same data repay the copies.");
}

TEST(Advice, TwoWorkloadsAgainstOneHostDoNotAnswerForBoth) {
  EXPECT_EQ(advice_on(two_offloads({"openmp"})).missing.size(),
            advice_on(two_offloads({"openmp", "serial"})).missing.size() + 1);
}

TEST(Advice, MatrixUnitsAreNeverTheOrdinaryRoof) {
  std::vector<Result> results;
  for (const auto& [role, ops] :
       {std::pair{Role::memory, 0}, {Role::arithmetic, 120}, {Role::matrix_units, 900}}) {
    results.push_back(result(std::string(name_of(role)), "cl1.0", {250'000'000}, {}, 1));
    results.back().spec.role = role;
    results.back().regime = Regime::memory;
    results.back().ops = ops * 1'000'000'000ULL;
  }
  results.back().notes = {{Note::Code::caveat, "A burst."}};
  const Advice advice = advice_on(results);
  ASSERT_EQ(advice.roofs.size(), 1U);
  EXPECT_EQ(advice.roofs[0].gops, 120);
  ASSERT_EQ(advice.matrix_roofs.size(), 1U);
  EXPECT_EQ(advice.matrix_roofs[0].ridge_point, 300);
  EXPECT_EQ(advice.matrix_roofs[0].ordinary_gops, 120);
  EXPECT_EQ(advice.matrix_roofs[0].caveat, "A burst.");
}

TEST(Advice, TheRidgeIsWhereTheRoofsMeet) {
  std::vector<Result> results;
  for (const uint64_t intensity : {1, 4, 16, 64}) {
    results.push_back(
        result("roofline", "cl1.0", {MiB}, {}, std::max(1.0, static_cast<double>(intensity) / 10)));
    results.back().spec.group = Group::compute;
    results.back().spec.role = Role::roofline;
    results.back().ops = results.back().bytes * intensity;
    results.back().regime = Regime::memory;
  }
  EXPECT_NEAR(advice_on(results).findings.at(0).value, 10, 1e-9);
  results.resize(2);
  EXPECT_TRUE(advice_on(results).findings.empty());
}

TEST(Summary, OnlyMemorySizedCasesMakeTheMemoryPeak) {
  auto run = run_of({result("multiply", "serial", {MiB}, {}, 10)});
  run.results[0].spec.role = Role::memory;
  run.results[0].regime = Regime::cache;
  EXPECT_EQ(peaks_of(run).back().memory, nullptr);
  run.results[0].regime = Regime::memory;
  EXPECT_EQ(peaks_of(run).back().memory, run.results.data());
}

TEST(Summary, TheTransferPeakIsTheBestRateNotTheNarrowestType) {
  auto run = run_of({result("upload", "cl1.0", {MiB}, {}, 1), result("upload", "cl1.0", {MiB}, {}, 1.5)});
  for (Result& upload : run.results) upload.spec.role = Role::upload;
  run.results[1].bytes *= 2;
  EXPECT_EQ(peaks_of(run).at(0).upload, &run.results[1]);
}

TEST(Warnings, NameADebugBuildABusyMachineAndThrottling) {
  auto run = run_of({samples::in_blocks(result("fill", "cl1.0", {MiB}, {}, 1), {1})});
  run.results[0].conditions["throttle"] = "none";
  EXPECT_TRUE(warnings_about(run).empty());
  run.info.build_type = "Debug";
  run.info.busy = {.seconds = 2, .cores = 3};
  run.results[0].conditions["throttle"] = "power cap";
  const auto warnings = warnings_about(run);
  ASSERT_EQ(warnings.size(), 3U);
  EXPECT_EQ(warnings[2], "Example H100: in 1 case the device was throttling (power cap).");
}

TEST(Warnings, MatrixUnitsMayReachThePowerCapButNotOverheat) {
  auto run = run_of({samples::in_blocks(result("matrix", "cl1.0", {MiB}, {}, 1), {1})});
  run.results[0].spec.role = Role::matrix_units;
  run.results[0].conditions["throttle"] = "power cap";
  EXPECT_TRUE(warnings_about(run).empty());
  run.results[0].conditions["throttle"] = "thermal slowdown";
  EXPECT_EQ(warnings_about(run).size(), 1U);
}

}  // namespace
}  // namespace clsweep
