#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <set>

#include "model/errors.hpp"
#include "runner/plan.hpp"
#include "samples.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

std::vector<Case> plan(const OptionValues& values,
                       const std::vector<DeviceInfo>& devices = samples::machine(),
                       uint64_t machine_bytes = 64 * GiB) {
  const Selection selection = parse_options(values, built_in_workloads()).selection;
  return make_plan(selection, select_devices(devices, selection.devices), built_in_workloads(),
                   machine_bytes);
}

std::set<std::string> names_in(const std::vector<Case>& cases) {
  std::set<std::string> names;
  for (const Case& spec : cases) names.insert(spec.name);
  return names;
}

TEST(Plan, DefaultIsSparseAndReachesMemory) {
  const auto names = names_in(plan({}));
  for (const char* name :
       {"multiply/i32/plain/cl1.0/size:256/local:auto", "multiply/i32/plain/cl1.0/size:268435456/local:1024",
        "multiply/f32/tuned/serial/size:67108864/local:tuned", "fill/i32/plain/cl0.0/size:33554432/local:512",
        "group_index/i32/plain/openmp/size:16384x8192/local:16x16",
        "fma/f16/tuned/cl1.0/size:34603008/local:tuned",
        "latency/i32/plain/cl0.0/size:1/local:none/mode:round-trip"}) {
    EXPECT_TRUE(names.contains(name)) << name;
  }
  EXPECT_LT(names.size(), 200U);
  EXPECT_EQ(plan({{"quick", ""}, {"devices", "serial"}}).size(), 4U);
}

TEST(Plan, DefaultSweepsAHugeCacheAtAModestSize) {
  DeviceInfo server = samples::device("cl0.0", Kind::cpu_opencl);
  server.cache_bytes = 300 * MiB;
  const std::string modest = "fill/i32/plain/cl0.0/size:67108864/local:";
  const std::string full = "fill/i32/plain/cl0.0/size:335544320/local:";
  const auto names = names_in(plan({}, {server}));
  EXPECT_TRUE(names.contains(modest + "512") && names.contains(modest + "auto") &&
              names.contains(full + "auto"));
  EXPECT_FALSE(names.contains(full + "512"));
  EXPECT_TRUE(names_in(plan({{"workloads", "fill"}}, {server})).contains(full + "512"));
}

TEST(Plan, OnlyAProbeThatMakesOnePassCanBeCold) {
  std::set<std::string> cold;
  for (const Case& spec : plan({{"workloads", "hierarchy"}, {"cold", ""}})) {
    if (spec.cold()) cold.insert(spec.workload);
  }
  EXPECT_EQ(cold, (std::set<std::string>{"image", "stride"}));
}

TEST(Plan, TheHostsMatrixUnitsGetBf16InPlaceOfF16) {
  const std::vector<Case> quick = plan({{"workloads", "matrix"}, {"devices", "openmp"}, {"quick", ""}});
  ASSERT_EQ(quick.size(), 1U);
  EXPECT_EQ(quick[0].type, Type::bf16);
  for (const Case& spec : plan({})) EXPECT_TRUE(spec.type != Type::bf16 || spec.workload == "matrix");
}

using SizesByExecutor = std::map<std::string, std::set<uint64_t>>;

uint64_t largest_shared(const SizesByExecutor& sizes) {
  uint64_t largest = 0;
  for (const uint64_t size : sizes.begin()->second) {
    if (std::all_of(sizes.begin(), sizes.end(), [&](auto& other) { return other.second.contains(size); }))
      largest = size;
  }
  return largest;
}

TEST(Plan, EveryComparedWorkloadHasASizeThatIsMemorySizedForAll) {
  for (const uint64_t cache_bytes : {4 * MiB, 32 * MiB, 300 * MiB}) {
    auto devices = samples::machine();
    for (DeviceInfo& device : devices)
      device.cache_bytes = device.kind == Kind::serial ? 4 * MiB : cache_bytes;
    for (const OptionValues& values :
         std::vector<OptionValues>{{}, {{"quick", ""}}, {{"workloads", "all"}}}) {
      std::map<std::tuple<std::string, Type, Params>, SizesByExecutor> problems;
      for (const Case& spec : plan(values, devices)) {
        const Params params = spec.twin ? Params{} : spec.params;
        auto& sizes = problems[{spec.twin.value_or(spec.workload), spec.type, params}];
        sizes[spec.device + spec.workload].insert(count_of(spec.size));
      }
      for (const auto& [problem, sizes] : problems) {
        const Workload& workload = find_workload(built_in_workloads(), std::get<0>(problem));
        if (workload.name == "image") continue;  // each device's own limit on images bounds its size
        const uint64_t size = largest_shared(sizes);
        EXPECT_GT(size, 0U) << workload.name;
        if (workload.group != Group::basic && workload.group != Group::memory) continue;
        EXPECT_GE(size * 4 * workload.accesses, 4 * std::max(cache_bytes, assumed_gpu_cache_bytes))
            << workload.name;
      }
    }
  }
}

TEST(Plan, ArithmeticMeetsAtWhatOneCoreCanDoAndTheGpuGoesOn) {
  std::set<std::string> expected = {"fma/f32/tuned/cl1.0/size:34603008/local:tuned"};
  for (const char* device : {"cl1.0", "cl0.0", "openmp", "serial"}) {
    expected.insert(fmt::format("fma/f32/tuned/{}/size:786432/local:tuned", device));
  }
  EXPECT_EQ(names_in(plan({{"workloads", "fma"}, {"types", "f32"}, {"variants", "tuned"}})), expected);
}

TEST(Plan, ASmallMachineMeetsAtASizeThatHalfOfItHoldsForAll) {
  SizesByExecutor sizes;
  for (const Case& spec : plan({{"quick", ""}}, samples::machine(), 2 * GiB))
    sizes[spec.device].insert(spec.size[0]);
  EXPECT_EQ(largest_shared(sizes), 8 * MiB);  // three executors with three arrays of 32 MiB
  EXPECT_EQ(*sizes["serial"].rbegin(), 16 * MiB);
}

TEST(Plan, CasesCarryWhatTheirDeclarationSays) {
  std::map<std::string, Case> cases;
  for (const Case& spec : plan({{"workloads", "transfer"}, {"devices", "gpu"}, {"sizes", "64"}}))
    cases[spec.name] = spec;
  EXPECT_EQ(cases.at("latency/i32/plain/cl1.0/size:1/local:none/mode:round-trip").role, Role::latency);
  EXPECT_FALSE(cases.at("latency/i32/plain/cl1.0/size:1/local:none/mode:enqueued").role);
  EXPECT_EQ(cases.at("multiply_end_to_end/i32/plain/cl1.0/size:64/local:auto/mode:pinned").twin, "multiply");
}

TEST(Plan, WhatIsNamedIsAFullCrossProduct) {
  std::mt19937 random(5);
  const auto some = [&](std::vector<std::string> items) {
    std::shuffle(items.begin(), items.end(), random);
    items.resize(1 + random() % items.size());
    return items;
  };
  for (int round = 0; round < 100; ++round) {
    const std::map<std::string, std::vector<std::string>> lists = {
        {"workloads", some({"multiply", "FILL", " triad", "dot "})},
        {"types", some({"i32", "F32", "f64"})},
        {"devices", some({"gpu", "cpu"})},
        {"sizes", some({"1", "257", "1M", "7x9"})},
        {"local", some({"1", "48", "2048"})}};
    OptionValues values = {{"variants", "plain,tuned"}};
    size_t product = 1;
    for (const auto& [name, items] : lists) {
      values[name] = fmt::format("{}", fmt::join(items, ","));
      product *= items.size() + (name == "local" ? 1 : 0);  // tuned finds its own
    }
    const auto cases = plan(values);
    EXPECT_EQ(cases.size(), product) << options_text(values);
    EXPECT_EQ(names_in(cases).size(), product);
  }
}

TEST(Plan, FurtherAxesEndTheName) {
  EXPECT_EQ(names_in(plan({{"workloads", "roofline"},
                           {"devices", "openmp"},
                           {"sizes", "64,64"},
                           {"threads", "2"},
                           {"params", "intensity=0.5"},
                           {"cold", ""}})),
            (std::set<std::string>{
                "roofline/f32/tuned/openmp/size:64/local:tuned/cold:true/intensity:0.5/threads:2",
                "roofline/f32/tuned/openmp/size:64/local:tuned/intensity:0.5/threads:2"}));
}

TEST(Plan, AllLocalSizesAreThoseTheDeviceAdmits) {
  OptionValues values = {{"workloads", "fill"}, {"devices", "gpu"}, {"variants", "plain"}, {"local", "all"}};
  EXPECT_EQ(plan(values).size(), 11U);
  values["workloads"] = "group_index";
  EXPECT_EQ(plan(values).size(), 66U);
}

TEST(Plan, NothingAndTooMuchAreRefused) {
  EXPECT_THROW(plan({{"workloads", "group_index"}, {"types", "f32"}}), UsageError);
  std::vector<int> sizes(3000);
  std::iota(sizes.begin(), sizes.end(), 1);
  EXPECT_THROW(
      plan({{"workloads", "all"}, {"local", "all"}, {"sizes", fmt::format("{}", fmt::join(sizes, ","))}}),
      UsageError);
}

TEST(Options, RandomValuesAreUsableOrRefused) {
  const std::vector<std::string> names = {"repetitions", "min-time", "budget", "timeout",
                                          "threads",     "seed",     "types",  "params"};
  const std::vector<std::string> values = {"",    "0",  "-1", "3",   "0.5", "0,5",        "1e99",
                                           "nan", "2s", "9x", "f32", "=",   "mode=pinned"};
  std::mt19937 random(6);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    OptionValues given;
    for (int k = 0; k < 2; ++k) given[names[random() % names.size()]] = values[random() % values.size()];
    try {
      const RunOptions options = parse_options(given, built_in_workloads());
      EXPECT_TRUE(options.sampling.timeout_seconds > 0 && options.budget_seconds.value_or(1) > 0)
          << options_text(given);
      EXPECT_FALSE(contains(options.selection.threads, 0U));
      ++accepted;
    } catch (const UsageError&) {
      continue;
    }
  }
  EXPECT_GT(accepted, 50);
}

TEST(Options, AResumedRunKeepsItsOwn) {
  const OptionValues stored = {{"sizes", "1M,2M"}, {"budget", "5"}};
  EXPECT_EQ(resumed_options(stored, {}), (OptionValues{{"sizes", "1M,2M"}}));
  EXPECT_EQ(resumed_options(stored, {{"sizes", "1m, 2m"}, {"budget", "9"}}).at("budget"), "9");
  EXPECT_THROW(resumed_options(stored, {{"sizes", "1M"}}), UsageError);
  EXPECT_THROW(resumed_options(stored, {{"cold", ""}}), UsageError);
}

}  // namespace
}  // namespace clsweep
