#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "analysis/advice.hpp"
#include "analysis/plateaus.hpp"
#include "analysis/summary.hpp"
#include "samples.hpp"

namespace clsweep {
namespace {

// A machine whose caches lose their hits gradually around their sizes, and whose TLB slows large arrays.
struct MadeUpMemory {
  std::vector<std::pair<uint64_t, double>> caches;  // bytes and ns
  double memory_ns = 100;
  double sharpness = 8;
  double creep = 0;  // for each doubling from 256 KiB on

  [[nodiscard]] double ns_at(uint64_t bytes) const {
    const auto size = static_cast<double>(bytes);
    double ns = memory_ns;
    for (auto cache = caches.rbegin(); cache != caches.rend(); ++cache) {
      const double hits = 1 / (1 + std::pow(size / (1.1 * static_cast<double>(cache->first)), sharpness));
      ns = hits * cache->second + (1 - hits) * ns;
    }
    return ns * std::pow(1 + creep, std::max(0.0, std::log2(size / (256 * KiB))));
  }

  [[nodiscard]] CostCurve curve(uint64_t from, uint64_t to, uint64_t step = 2, uint64_t halves_to = 0) const {
    CostCurve made;
    for (uint64_t bytes = from; bytes <= to; bytes *= step) {
      made[bytes] = ns_at(bytes);
      if (bytes < halves_to) made[bytes / 2 * 3] = ns_at(bytes / 2 * 3);
    }
    return made;
  }
};

MadeUpMemory server() { return {{{48 * KiB, 1.5}, {2 * MiB, 5}, {24 * MiB, 30}}, 130}; }

double error_of(uint64_t found, uint64_t real) {
  return std::exp(std::abs(std::log(static_cast<double>(found) / static_cast<double>(real))));
}

TEST(Plateaus, TheFirstTwoEndNearTheirCachesDespiteNoiseCreepSoftKneesAndAnOutlier) {
  std::mt19937_64 random(1);  // NOLINT(cert-msc*): the same curves in every run
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const uint64_t l1 = (trial % 2 == 0 ? 32 : 48) * KiB;
    const uint64_t l2 = std::array{512 * KiB, MiB, 1280 * KiB, 2 * MiB}[random() % 4];
    const MadeUpMemory machine{
        {{l1, 1.4}, {l2, between(3.5, 5.5)}, {(8 + random() % 40) * MiB, between(14, 35)}},
        between(90, 160),
        between(5, 16),
        between(0, 0.09)};
    CostCurve curve = machine.curve(4 * KiB, 2 * GiB, 2, 64 * MiB);
    for (auto& [bytes, ns] : curve) ns *= between(0.97, 1.15);
    std::next(curve.begin(), static_cast<long>(random() % curve.size()))->second *= between(0.75, 4);

    const std::vector<Plateau> found = plateaus_of(curve, latency_contrast);
    ASSERT_GE(found.size(), 2U) << trial;
    ASSERT_LE(found.size(), 3U) << trial;
    ASSERT_LT(error_of(found[0].end, l1), 1.7) << trial;
    ASSERT_LT(error_of(found[1].end, l2), 1.8) << trial;
  }
}

TEST(Plateaus, AFastSizeJustPastACacheDoesNotDoubleIt) {
  CostCurve curve = MadeUpMemory{{{32 * KiB, 2.7}}, 8.5, 16}.curve(4 * KiB, MiB, 2, MiB);
  curve[64 * KiB] = 4;
  EXPECT_LT(error_of(plateaus_of(curve, latency_contrast).at(0).end, 32 * KiB), 1.7);
}

TEST(Plateaus, NoiseAndCreepAloneMakeNoLevel) {
  std::mt19937_64 random(2);  // NOLINT(cert-msc*): the same curves in every run
  std::uniform_real_distribution noise(0.97, 1.15);
  for (int trial = 0; trial < 500; ++trial) {
    CostCurve curve = MadeUpMemory{.creep = trial % 12 / 100.0}.curve(4 * KiB, GiB, 2, 64 * MiB);
    for (auto& [bytes, ns] : curve) ns *= noise(random);
    std::next(curve.begin(), static_cast<long>(random() % curve.size()))->second *= 3;
    ASSERT_TRUE(plateaus_of(curve, latency_contrast).empty()) << trial;
  }
}

TEST(Plateaus, WhicheverSizesAreLeftOutEveryEndIsNearACache) {
  std::mt19937_64 random(3);  // NOLINT(cert-msc*): the same curves in every run
  size_t ends = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    CostCurve curve = server().curve(4 * KiB, 4 * KiB << random() % 19, 2, GiB);
    const uint64_t tenths_left_out = random() % 10;
    std::erase_if(curve, [&](auto&) { return random() % 10 < tenths_left_out; });
    for (const Plateau& plateau : plateaus_of(curve, latency_contrast)) {
      ++ends;
      ASSERT_LE(std::min({error_of(plateau.end, 48 * KiB), error_of(plateau.end, 2 * MiB),
                          error_of(plateau.end, 24 * MiB)}),
                2.1)
          << trial;
    }
  }
  EXPECT_GT(ends, 1000U);
}

Result load_case(const std::string& device, uint64_t bytes, double ns, Params params = {}) {
  Result made = samples::result("walk", device, {bytes / 4}, {}, ns * 1e-6);
  made.spec.group = Group::hierarchy;
  made.spec.role = Role::load_latency;
  made.spec.params = std::move(params);
  made.bytes = 0;
  made.working_set_bytes = bytes;
  made.regime = bytes >= 128 * MiB ? Regime::memory : Regime::cache;
  made.metrics = {{"ns_per_load", ns}, {"loads", 1000}};
  return made;
}

Result read_case(const std::string& device, uint64_t bytes, double gb_per_s) {
  Result made = load_case(device, bytes, 1e6);
  made.spec.workload = "scan";
  made.spec.role = Role::cache_bandwidth;
  made.metrics.clear();
  made.bytes = static_cast<uint64_t>(gb_per_s * 1e9);
  return made;
}

Run run_with_curve(const std::string& device, const CostCurve& curve) {
  Run run{.devices = samples::machine()};
  for (const auto& [bytes, ns] : curve) run.results.push_back(load_case(device, bytes, ns));
  return run;
}

std::vector<Level> levels_in(const Run& run) {
  const Advice advice = advise({&run, 1});
  return advice.hierarchy.empty() ? std::vector<Level>{} : advice.hierarchy[0].levels;
}

TEST(Hierarchy, AGpuHasTwoCachesAndMemoryEachWithBothFigures) {
  CostCurve curve = {{192 * KiB, 20}, {256 * KiB, 84}, {32 * MiB, 180}, {48 * MiB, 216}, {64 * MiB, 251}};
  for (uint64_t bytes = 4 * KiB; bytes <= GiB; bytes *= 2)
    curve.emplace(bytes, bytes <= 128 * KiB ? 20 : bytes <= 16 * MiB ? 143 : 350);
  auto run = run_with_curve("cl1.0", curve);
  run.devices[1].driver_cache_bytes = 4 * MiB;
  for (const auto& [bytes, ns] : curve) run.results.push_back(read_case("cl1.0", bytes, 640'000 / ns));

  const Hierarchy found = advise({&run, 1}).hierarchy.at(0);
  ASSERT_EQ(found.levels.size(), 3U);
  EXPECT_LT(error_of(found.levels[0].bytes.value_or(1), 224 * KiB), 1.1);
  EXPECT_LT(error_of(found.levels[1].bytes.value_or(1), 50 * MiB), 1.1);
  EXPECT_FALSE(found.levels[2].bytes);
  EXPECT_EQ(found.levels[1].ns, 143);
  EXPECT_EQ(found.levels[2].ns, 350);
  EXPECT_NEAR(found.levels[0].gb_per_s.value_or(0), 32'000, 1);
  EXPECT_EQ(found.claimed_by, "driver");
  EXPECT_EQ(found.claimed.at(0).bytes, 4 * MiB);
}

TEST(Hierarchy, BandwidthAloneShowsTheLevels) {
  auto run = run_with_curve("serial", {{GiB, 130}});
  const MadeUpMemory per_byte{{{32 * KiB, 1}, {MiB, 1.7}, {16 * MiB, 3}}, 6};
  for (const auto& [bytes, cost] : per_byte.curve(4 * KiB, GiB))
    run.results.push_back(read_case("serial", bytes, 200 / cost));
  const std::vector<Level> levels = levels_in(run);
  ASSERT_EQ(levels.size(), 4U);
  EXPECT_LT(error_of(levels[1].bytes.value_or(1), MiB), 1.5);
  EXPECT_FALSE(levels[1].ns);
  EXPECT_EQ(levels[3].ns, 130);
}

TEST(Hierarchy, OpenMpTakesTheSerialHostsLevelsAndAddsThoseThatOnlyBandwidthShows) {
  auto run = run_with_curve("serial", MadeUpMemory{{{32 * KiB, 1.5}, {256 * KiB, 5}}}.curve(4 * KiB, GiB));
  const MadeUpMemory per_byte{{{256 * KiB, 1}, {16 * MiB, 3}}, 6};
  for (const auto& [bytes, cost] : per_byte.curve(4 * KiB, GiB))
    run.results.push_back(read_case("openmp", bytes, 200 / cost));
  const std::vector<Level> levels = levels_in(run);
  ASSERT_EQ(levels.size(), 4U);
  EXPECT_LT(error_of(levels[0].bytes.value_or(1), 32 * KiB), 1.5);
  EXPECT_LT(error_of(levels[2].bytes.value_or(1), 16 * MiB), 1.5);
  EXPECT_NEAR(levels[1].gb_per_s.value_or(0), 200, 2);
  EXPECT_FALSE(levels[1].ns);
}

TEST(Hierarchy, OnlyAMemorySizedArrayShowsMemory) {
  const std::vector<Level> cut_off = levels_in(run_with_curve("serial", server().curve(4 * KiB, 16 * MiB)));
  ASSERT_EQ(cut_off.size(), 3U);
  EXPECT_TRUE(cut_off[1].bytes);
  EXPECT_FALSE(cut_off[2].bytes || cut_off[2].ns || cut_off[2].gb_per_s);
  EXPECT_TRUE(levels_in(run_with_curve("serial", server().curve(4 * KiB, 32 * KiB))).empty());

  const auto run = run_with_curve("serial", {{4 * KiB, 1.5}, {8 * KiB, 1.5}, {128 * MiB, 120}, {GiB, 130}});
  const std::vector<Level> sparse = levels_in(run);
  ASSERT_EQ(sparse.size(), 1U);
  EXPECT_FALSE(sparse[0].bytes || sparse[0].gb_per_s);
  EXPECT_EQ(sparse[0].ns, 130);
  EXPECT_EQ(peaks_of(run).at(0).memory_latency, &run.results.back());
}

TEST(Hierarchy, AStepBeyondTheLastCacheIsNoLevel) {
  CostCurve curve = server().curve(4 * KiB, 2 * GiB);
  curve[GiB] = curve[2 * GiB] = 300;
  EXPECT_EQ(levels_in(run_with_curve("serial", curve)).size(), 4U);
}

TEST(Hierarchy, ANeighbourThatTakesHalfOfACacheMostOfTheTimeDoesNotMoveItsEnd) {
  const CostCurve quiet = server().curve(4 * KiB, GiB);
  auto run = run_with_curve("serial", quiet);
  const std::optional<uint64_t> end = levels_in(run).at(1).bytes;
  for (const uint64_t bytes : {MiB, 2 * MiB}) {
    Result& shared = *std::find_if(run.results.begin(), run.results.end(),
                                   [&](const Result& one) { return one.working_set_bytes == bytes; });
    shared.metrics["ns_per_load"] = 30;
    shared.seconds = estimate({0.998e-6 * quiet.at(bytes), 30e-6, 30e-6});
  }
  EXPECT_EQ(levels_in(run).at(1).bytes, end);
}

TEST(Hierarchy, ColdCasesAndChosenThreadsStayOut) {
  auto run = run_with_curve("openmp", {});
  for (const auto& [bytes, ns] : server().curve(4 * KiB, GiB)) {
    run.results.push_back(load_case("openmp", bytes, ns, {{"threads", "1"}}));
    run.results.push_back(load_case("openmp", bytes, ns, {{"cold", "true"}}));
  }
  EXPECT_TRUE(levels_in(run).empty());
  EXPECT_EQ(peaks_of(run).at(0).memory_latency, nullptr);
}

TEST(Hierarchy, ACpuIsClaimedToHaveTheCachesOfOneCore) {
  auto run = run_with_curve("openmp", {{GiB, 130}});
  run.devices[2].caches = {{1, 8 * (48 * KiB)}, {3, 300 * MiB}};
  run.info.conditions = core_cache_facts({.caches = {{1, 48 * KiB}, {3, 300 * MiB}}});
  const Hierarchy found = advise({&run, 1}).hierarchy.at(0);
  ASSERT_EQ(found.claimed.size(), 2U);
  EXPECT_EQ(found.claimed[0].bytes, 48 * KiB);
  EXPECT_EQ(found.claimed[1].level, 3U);
}

}  // namespace
}  // namespace clsweep
