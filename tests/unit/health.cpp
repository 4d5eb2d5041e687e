#include "analysis/health.hpp"

#include <gtest/gtest.h>

#include "cli/yardsticks.hpp"
#include "platform/files.hpp"
#include "samples.hpp"
#include "store/result_file.hpp"

namespace clsweep {
namespace {

const std::filesystem::path stored_results = std::filesystem::path(__FILE__).parent_path() / "../../results";

Result case_at_rate(const std::string& device, Role role, Type type, double rate, double spread) {
  Result made = samples::in_blocks(samples::result(std::string(name_of(role)), device, {GiB}, {}, 1), {1});
  made.seconds = estimate({(1 - spread) / rate, 1 / rate, (1 + spread) / rate});
  made.spec.role = role;
  made.spec.type = type;
  made.spec.variant = Variant::tuned;
  made.regime = Regime::memory;
  made.bytes = made.ops = 1'000'000'000;
  return made;
}

// The check of one healthy device without sensors, which each test then spoils.
struct Patient {
  explicit Patient(Kind kind = Kind::gpu, double speed = 1, double spread = 0.005) {
    run.info.build_type = "Release";
    run.check.emplace();
    add("cl0.0", kind, speed, spread);
  }

  void add(const std::string& id, Kind kind, double speed, double spread = 0.005) {
    run.devices.push_back(samples::device(id, kind));
    for (const auto& [role, type, rate] : {std::tuple(Role::memory, Type::f32, 3000 * speed),
                                           {Role::arithmetic, Type::f32, 66000 * speed},
                                           {Role::arithmetic, Type::f64, 33000 * speed},
                                           {Role::upload, Type::f32, 50}})
      run.results.push_back(case_at_rate(id, role, type, rate, spread));
    Soak soak{.planned_seconds = 60, .seconds = 60, .loads = {{.burst_gops = 1000, .launches = 500}}};
    for (int second = 1; second <= 60; ++second) soak.points.push_back({1.0 * second, {1000}});
    const MemoryTest memory{{}, 60 * GiB, 48 * GiB, 48 * GiB, 24, {}, 20, 20, 2500, "random"};
    run.check->devices.push_back(
        {.device = id, .memory = memory, .soak = soak, .before = SensorState{}, .after = SensorState{}});
  }

  Patient& with_sensors() {
    device().compute_capability = 90;
    device().theoretical = {3300, 66900};
    device().conditions = {{"cuda_cores", "16896"},
                           {"max_sm_clock_mhz", "1980"},
                           {"memory_bus_bits", "5120"},
                           {"power_limit_w", "700"},
                           {"ecc", "true"}};
    exam().before =
        exam().after = {{"NVML"}, {}, 700, 700, 90, 1980, {{5, 16}}, {{5, 16}}, 63 * GiB, {0, 0, 0}};
    return from_second(0, 1000, {60, 400, 1980, 2600, std::vector<Throttle>(), {{5, 16}}});
  }

  Patient& from_second(size_t second, double gops, const Reading& reading = {}) {
    for (SoakPoint& point : std::span(soak().points).subspan(second))
      point = {point.at_seconds, {gops}, reading};
    return *this;
  }

  Patient& against(const Patient& other, bool collected = false) {
    yardsticks.push_back({"old.json", collected, other.run});
    return *this;
  }

  // "verdict/cause message" for each finding of the test.
  std::string says(HealthTest test, size_t device = 0) {
    judge_health(run, yardsticks);
    std::string text;
    for (const HealthFinding& finding : run.check->devices[device].findings) {
      if (finding.test == test)
        text += std::string(name_of(finding.verdict)) + "/" + finding.cause + " " + finding.message + "\n";
    }
    return text;
  }

  Health verdict() {
    judge_health(run, yardsticks);
    return run.check->verdict;
  }

  DeviceInfo& device() { return run.devices[0]; }
  Examination& exam() { return run.check->devices[0]; }
  Soak& soak() { return *exam().soak; }

  Run run;
  std::vector<Yardstick> yardsticks;
};

testing::AssertionResult tells(const std::string& text, std::initializer_list<const char*> parts) {
  for (const char* part : parts) {
    if (text.find(part) == std::string::npos)
      return testing::AssertionFailure() << part << " is not in " << text;
  }
  return testing::AssertionSuccess();
}

#define EXPECT_SAYS(patient, test, ...) EXPECT_TRUE(tells((patient).says(HealthTest::test), {__VA_ARGS__}))

TEST(Health, AHealthyCardPassesEveryTestInFewLines) {
  Patient card = Patient().with_sensors().against(Patient(), true);
  EXPECT_EQ(card.verdict(), Health::pass);
  EXPECT_EQ(card.exam().findings.size(), 7U);
  for (const HealthFinding& finding : card.exam().findings) EXPECT_EQ(finding.verdict, Health::pass);
  EXPECT_SAYS(card, speed, "3000 GB/s in memory", "100% of the same model", "91% of the theoretical peak");
  EXPECT_SAYS(card, link, "PCIe 5.0 x16", "79% of the link's 63.0 GB/s");
  EXPECT_SAYS(card, memory, "48 GiB of the 60 GiB");
  EXPECT_SAYS(card, sensors, "60 °C", "400 W", "no ECC error");
}

TEST(Health, WhatIsUntestedIsUnknownAndOnlyMemoryAndSoakLowerTheVerdict) {
  Patient bare;
  bare.exam().before->hints = {"Load the module"};
  EXPECT_SAYS(bare, speed, "unknown/no_yardstick", "66000 GFLOPS in f32");
  EXPECT_SAYS(bare, link, "unknown/no_sensor", "50.0 GB/s");
  EXPECT_SAYS(bare, sensors, "unknown/no_sensor", "Load the module.");
  EXPECT_SAYS(Patient(Kind::openmp), link, "unknown/no_link");
  EXPECT_EQ(bare.verdict(), Health::pass);
  Patient unsoaked = bare;
  unsoaked.exam().soak.reset();
  EXPECT_EQ(unsoaked.verdict(), Health::warn);
  unsoaked.run.check->interrupted = true;
  EXPECT_SAYS(unsoaked, soak, "unknown/interrupted");
  unsoaked.run.info.options["duration"] = "0";
  EXPECT_SAYS(unsoaked, soak, "unknown/switched_off");
  bare.exam().memory.reset();
  EXPECT_EQ(bare.verdict(), Health::warn);
}

TEST(Health, AMissingDeviceDoesNotPass) {
  Patient host(Kind::openmp);
  Patient earlier = host;
  earlier.add("cl1.0", Kind::gpu, 1);
  EXPECT_EQ(host.against(earlier).verdict(), Health::warn);
  EXPECT_TRUE(tells(host.run.check->problems.at(0), {"0 GPUs", "old.json"}));
  host.run.info.options["devices"] = "openmp";
  EXPECT_EQ(host.verdict(), Health::pass);
  host.run.check->devices.clear();
  EXPECT_EQ(host.verdict(), Health::warn);
  host.run.info.problems = {"The worker crashed."};
  EXPECT_EQ(host.verdict(), Health::fail);
}

TEST(HealthSpeed, OnlyAShortfallBeyondTheIntervalsCounts) {
  const auto at = [](double speed, double spread) {
    return Patient(Kind::gpu, speed, spread).against(Patient());
  };
  EXPECT_SAYS(at(0.91, 0.005), speed, "pass/", "91% of the same model in old.json");
  EXPECT_SAYS(at(0.88, 0.005), speed, "warn/slow", "2640 GB/s", "12% below 3000");
  EXPECT_SAYS(at(0.88, 0.05), speed, "pass/", "timings vary");
  EXPECT_SAYS(at(0.76, 0.005), speed, "warn/slow");
  EXPECT_SAYS(at(0.73, 0.005), speed, "fail/slow");
  EXPECT_SAYS(at(0.7, 0.3), speed, "unknown/unclear");
  Patient disturbed = at(0.5, 0.005);
  for (Result& result : disturbed.run.results) result.disturbed = true;
  EXPECT_SAYS(disturbed, speed, "warn/busy");
  EXPECT_SAYS(Patient().against(disturbed), speed, "200%", "on a busy machine");
}

TEST(HealthSpeed, ACpuMayDriftButNotHalveAndTheCollectionCanOnlyWarn) {
  const auto cpu = [](double speed) { return Patient(Kind::openmp, speed, 0.09); };
  EXPECT_SAYS(cpu(0.8).against(cpu(1)), speed, "pass/");
  EXPECT_SAYS(cpu(0.5).against(cpu(1)), speed, "fail/slow", "governor");
  EXPECT_SAYS(cpu(0.5).against(cpu(1), true), speed, "warn/slow");
  Patient one_peak = cpu(1).against(cpu(1));
  one_peak.run.results[0] = cpu(0.4).run.results[0];
  EXPECT_SAYS(one_peak, speed, "warn/slow", "memory channel");
  Patient debug = cpu(0.5).against(cpu(1));
  debug.run.info.build_type = "Debug";
  EXPECT_SAYS(debug, speed, "warn/debug_build");
}

TEST(HealthSpeed, OnlyLikeIsComparedWithLike) {
  const auto against_other = [](Kind kind, const std::function<void(Patient&)>& change) {
    Patient other(kind);
    change(other);
    Patient slow = Patient(kind, 0.5).against(other);
    EXPECT_EQ(slow.verdict(), Health::pass);
    return slow;
  };
  EXPECT_SAYS(against_other(Kind::gpu, [](Patient& p) { p.device().name = "A100"; }), speed,
              "no_like_device");
  EXPECT_SAYS(against_other(Kind::gpu, [](Patient& p) { p.device().compute_units = 16; }), speed,
              "16 compute");
  EXPECT_SAYS(against_other(Kind::gpu, [](Patient& p) { p.device().memory_bytes /= 2; }), speed,
              "32 GiB, not");
  EXPECT_SAYS(against_other(Kind::openmp, [](Patient& p) { p.device().driver = "512"; }), speed,
              "instruction");
  EXPECT_SAYS(against_other(Kind::openmp,
                            [](Patient& p) {
                              p.device().caches = {{1, KiB}};
                            }),
              speed, "caches");
  const auto untune = [](Patient& p) {
    for (Result& result : p.run.results) result.spec.variant = Variant::plain;
  };
  EXPECT_SAYS(against_other(Kind::gpu, untune), speed, "unknown/no_like_case");
}

TEST(HealthSpeed, ASmallCaseIsNoStandard) {
  Patient small(Kind::gpu, 0.1);
  small.run.results.erase(small.run.results.begin());
  for (Result& result : small.run.results) result.spec.size = {64};
  EXPECT_SAYS(Patient().against(small), speed, "unknown/no_like_case");
}

TEST(HealthSpeed, TheMiddleOneOfItsLikeSetsTheStandard) {
  Patient node(Kind::gpu, 0.5);
  node.add("cl0.1", Kind::gpu, 1);
  EXPECT_SAYS(node, speed, "fail/slow", "Example H100 (cl0.1) in this machine");
  EXPECT_TRUE(tells(node.says(HealthTest::speed, 1), {"pass/"}));
  EXPECT_SAYS(Patient().against(Patient(Kind::gpu, 2)).against(Patient()).against(Patient()), speed, "pass/");
}

TEST(HealthSpeed, TheTheoreticalPeakIsAHealthyCardsAndTheSensorsGiveTheCause) {
  const auto at_half_clock = [](const char* throttle) {
    Patient card = Patient().with_sensors();
    card.run.results[1] = Patient(Kind::gpu, 0.5).run.results[1];
    card.run.results[1].conditions = {{"sm_clock_mhz", "990"}, {"throttle", throttle}};
    card.device().theoretical->gflops_f32 = 33450;
    return card;
  };
  EXPECT_SAYS(at_half_clock("none"), speed, "fail/low_clock", "990 MHz");
  EXPECT_SAYS(at_half_clock("thermal slowdown"), speed, "fail/thermal");
  Patient capped = at_half_clock("power cap");
  EXPECT_SAYS(capped, speed, "pass/");
  Patient deluded = capped;
  deluded.run.results[1].metrics["watts"] = 90;
  EXPECT_SAYS(deluded, speed, "fail/low_clock");
  Patient locked = Patient(Kind::gpu, 0.8).with_sensors();
  locked.device().theoretical = {2640, 0.8 * 66900};
  EXPECT_SAYS(locked, speed, "warn/", "in f32");
  locked.device().compute_capability = 89;
  EXPECT_SAYS(locked, speed, "pass/");
  capped.device().conditions["power_limit_w"] = "300";
  EXPECT_SAYS(Patient(capped).against(Patient().with_sensors(), true), speed, "warn/power_limit", "700 W");
  capped.exam().before->power_limit_w = 300;
  EXPECT_SAYS(capped, speed, "warn/power_limit", "set to 300 W");

  Patient gddr = Patient().with_sensors();
  gddr.device().theoretical->gb_per_s = 3000 / 0.66;
  EXPECT_SAYS(gddr, speed, "fail/slow", "theoretical peak");
  gddr.device().compute_capability = 75;
  EXPECT_SAYS(gddr, speed, "warn/slow");
  gddr.device().conditions["memory_bus_bits"] = "256";
  EXPECT_SAYS(gddr, speed, "pass/");
}

TEST(Health, EveryTestJudgesAMishapAlike) {
  for (const auto& [cause, reason, expected] :
       {std::tuple(Cause::wrong_output, "Word 7.", "fail/wrong_answer"),
        {Cause::crashed, "SIGSEGV", "fail/crashed"},
        {Cause::timeout, "Stopped.", "fail/hung"},
        {Cause::driver_failed, "clFinish failed with CL_OUT_OF_RESOURCES", "fail/driver_error"},
        {Cause::driver_failed, "CL_MEM_OBJECT_ALLOCATION_FAILURE", "unknown/occupied"},
        {Cause::too_large, "It needs 4 GiB.", "unknown/occupied"},
        {Cause::build_failed, "No compiler.", "warn/build_failed"},
        {Cause::interrupted, "interrupted", "unknown/interrupted"}}) {
    Patient card = Patient().with_sensors();
    card.run.results[1].fail(cause, reason);
    card.run.results[3].fail(cause, reason);
    card.exam().memory->mishap = card.soak().mishap = Mishap{cause, reason};
    for (const HealthTest test : {HealthTest::speed, HealthTest::link, HealthTest::memory, HealthTest::soak})
      EXPECT_TRUE(tells(card.says(test), {expected, reason}));
    EXPECT_FALSE(card.soak().loads[0].sustained_gops);
    EXPECT_FALSE(tells(card.says(HealthTest::soak), {"GFLOPS"}));
  }
  Patient full = Patient().with_sensors();
  full.exam().before->free_memory_bytes = MiB;
  full.soak().mishap = {Cause::driver_failed, "CL_OUT_OF_RESOURCES"};
  EXPECT_SAYS(full, soak, "unknown/occupied");
}

TEST(HealthLink, ASlotThatOffersLessIsToldFromALinkThatTrainedDown) {
  const auto on = [](PcieLink link, PcieLink slot, PcieLink best = {5, 16}, double rate = 3) {
    Patient card = Patient().with_sensors().from_second(0, 1000, {.link = {{1, link.width}}});
    card.run.results[3] = case_at_rate("cl0.0", Role::upload, Type::f32, rate, 0.005);
    card.run.results[3].conditions = {{"pcie_generation", std::to_string(link.generation)},
                                      {"pcie_width", std::to_string(link.width)}};
    card.exam().before->slot_link = slot;
    card.exam().before->card_link = best;
    return card;
  };
  EXPECT_SAYS(on({5, 4}, {5, 16}), link, "warn/narrow_link", "5.0 x4", "5.0 x16", "trained down");
  EXPECT_SAYS(on({5, 4}, {5, 4}), link, "warn/narrow_link", "offers no more lanes");
  EXPECT_SAYS(on({3, 16}, {5, 16}), link, "warn/slow_link");
  EXPECT_SAYS(on({4, 16}, {4, 16}), link, "pass/older_slot");
  EXPECT_SAYS(on({3, 16}, {3, 16}), link, "warn/older_slot");
  EXPECT_EQ(on({3, 4}, {5, 16}, {3, 4}).verdict(), Health::pass);
  EXPECT_EQ(on({5, 16}, {5, 16}, {5, 16}, 26).verdict(), Health::pass);
  EXPECT_SAYS(on({5, 16}, {5, 16}, {5, 16}, 24), link, "warn/slow_copies", "38%");
  EXPECT_SAYS(on({4, 1}, {4, 1}, {4, 1}, 400), link, "unknown/other_path");
}

TEST(HealthMemory, ABadWordIsNamedAndATestThatCoveredLittleIsUnknown) {
  const auto after = [](const std::function<void(MemoryTest&)>& change) {
    Patient card;
    change(*card.exam().memory);
    return card;
  };
  const auto spoil = [](MemoryTest& test) {
    test.bad_words = 1;
    test.examples = {{0x1'0000'0040, 0xFF, 0x8000'00DF}};
  };
  EXPECT_SAYS(after(spoil), memory, "fail/bad_memory", "0x100000040", "bits 5 and 31 differ");
  EXPECT_SAYS(after([](MemoryTest& test) { test.patterns_done = 3; }), memory, "unknown/", "3 of 20");
  EXPECT_SAYS(after([](MemoryTest& test) { test.bytes = GiB; }), memory, "unknown/little_tested", "1 GiB");
  EXPECT_SAYS(after([](MemoryTest& test) { test.free_bytes = GiB; }), memory, "unknown/occupied");
  Patient serial(Kind::serial);
  serial.add("openmp", Kind::openmp, 1);
  serial.exam().memory->through = "openmp";
  EXPECT_SAYS(serial, memory, "pass/", "OpenMP tested");
  serial.exam().memory->mishap = {Cause::crashed, "SIGBUS"};
  EXPECT_SAYS(serial, memory, "unknown/");
  spoil(*serial.exam().memory);
  EXPECT_SAYS(serial, memory, "fail/bad_memory");
}

TEST(HealthSoak, AFallIsDatedAndJudgedByItsReason) {
  const auto falls = [](double gops, double mhz, std::vector<Throttle> why, size_t second = 12) {
    return Patient().with_sensors().from_second(second, gops, {85, 690, mhz, 2600, std::move(why)});
  };
  Patient capped = falls(690, 1400, {Throttle::power_cap});
  capped.soak().points[3].gops = {600};
  EXPECT_SAYS(capped, soak, "pass/power_limit", "690 GFLOPS", "69% of its burst", "after 12 s");
  EXPECT_EQ(capped.soak().loads[0].sustained_gops, 690);
  EXPECT_EQ(capped.soak().fell_at_seconds, 12);
  EXPECT_SAYS(falls(400, 1900, {Throttle::power_cap}), soak, "warn/slowed");
  Patient hot = falls(300, 600, {Throttle::power_cap, Throttle::thermal});
  EXPECT_SAYS(hot, soak, "warn/thermal", "for 48 s");
  EXPECT_SAYS(hot, sensors, "warn/thermal", "85 °C");
  EXPECT_SAYS(falls(500, 990, {Throttle::power_brake}), soak, "warn/power_brake");
  EXPECT_SAYS(falls(500, 990, {Throttle::hardware_slowdown}), soak, "warn/hardware_slowdown");
  EXPECT_SAYS(falls(1000, 1980, {Throttle::hardware_slowdown}, 59), soak, "pass/as_expected");
  const auto draws_little = [](double gops, double mhz, std::vector<Throttle> why, size_t second) {
    return Patient().with_sensors().from_second(second, gops, {85, 500, mhz, 2600, std::move(why)});
  };
  EXPECT_SAYS(draws_little(900, 1800, {}, 12), soak, "pass/small_fall");
  EXPECT_SAYS(draws_little(800, 1980, {}, 0), soak, "warn/slowed", "from the start");
  EXPECT_SAYS(draws_little(690, 1400, {Throttle::power_cap}, 12), soak, "warn/slowed");
  EXPECT_SAYS(
      Patient().with_sensors().from_second(12, 1000, {.celsius = 97, .throttles = std::vector<Throttle>()}),
      sensors, "warn/thermal");
  EXPECT_SAYS(Patient().with_sensors().from_second(12, 1000), sensors, "warn/sensors_failed", "12 s into");
  EXPECT_SAYS(Patient().from_second(12, 800), soak, "pass/small_fall");
  EXPECT_SAYS(Patient(Kind::openmp).from_second(12, 630), soak, "pass/small_fall");
  Patient cpu = Patient(Kind::openmp).from_second(12, 500, {.celsius = 100});
  EXPECT_SAYS(cpu, soak, "warn/slowed");
  EXPECT_SAYS(cpu, sensors, "unknown/", "100 °C");
  cpu.exam().before->slowdown_celsius = 100;
  EXPECT_SAYS(cpu, soak, "warn/thermal");
}

TEST(HealthSensors, NewErrorsCountForMoreThanOldOnes) {
  const auto counts = [](const ErrorCounts& before, const ErrorCounts& after) {
    Patient card = Patient().with_sensors();
    card.exam().before->errors = before;
    card.exam().after->errors = after;
    return card;
  };
  EXPECT_SAYS(counts({0, 2, 0}, {0, 3, 0}), sensors, "fail/uncorrected_error",
              "1 new uncorrected ECC error ");
  EXPECT_SAYS(counts({0, 2, 0}, {0, 2, 0}), sensors, "warn/earlier_error");
  EXPECT_SAYS(counts({0, 0, 0}, {4, 0, 0}), sensors, "warn/corrected_errors");
  EXPECT_SAYS(counts({0, 0, 0}, {0, 0, 1}), sensors, "warn/new_remap");
  EXPECT_SAYS(counts({0, 0, 1}, {0, 0, 1, true}), sensors, "warn/remap_pending");
  EXPECT_SAYS(counts({0, 0, 9}, {0, 0, 9, false, true}), sensors, "fail/remap_failed");
  EXPECT_SAYS(counts({}, {}), sensors, "unknown/no_ecc");
  EXPECT_SAYS(counts({0, 0, 0}, {}), sensors, "unknown/not_run");
  Patient host(Kind::openmp);
  host.exam().before->errors = {0, 0};
  host.exam().after->errors = {0, 1};
  EXPECT_SAYS(host, sensors, "fail/uncorrected_error", "find the module");
  Patient aged = counts({5, 0, 2}, {5, 0, 2});
  EXPECT_EQ(aged.verdict(), Health::pass);
  aged.exam().after = SensorState{};
  EXPECT_SAYS(aged, sensors, "warn/sensors_failed", "not after");
  aged.exam().sensor_mishap = {Cause::timeout, "It hung."};
  EXPECT_SAYS(aged, sensors, "warn/sensors_failed", "It hung.");
}

TEST(Health, AMalformedCheckIsRefused) {
  const ScratchFolder folder;
  const auto reread = [&](const std::function<void(Patient&)>& change) {
    Patient card;
    card.run.results.clear();
    card.verdict();
    change(card);
    replace_file(folder.path() / "check.json", result_file_text(card.run, {}, {}));
    return named_yardsticks({folder.path().string()});
  };
  EXPECT_THROW(named_yardsticks({folder.path().string()}), UsageError);
  EXPECT_EQ(reread([](Patient&) {}).at(0).name, "check.json");
  EXPECT_THROW(reread([](Patient& p) { p.exam().device = "cl9.9"; }), UsageError);
  EXPECT_THROW(reread([](Patient& p) { p.exam().verdict = Health::unknown; }), UsageError);
  EXPECT_THROW(reread([](Patient& p) { p.soak().points[5].gops.clear(); }), UsageError);
}

TEST(HealthSpeed, NoStoredRunFailsAgainstAnotherButOneAtHalfItsSpeedIsFound) {
  std::vector<std::string> files;
  for (const char* name :
       {"h200", "epyc", "repeats/h200-1", "repeats/h200-quick-10", "repeats/epyc-default-2",
        "repeats/epyc-default-3", "repeats/epyc-quick-08", "repeats/icelake-default-1",
        "repeats/icelake-quick-01", "../tests/formats/1/result"})
    files.push_back((stored_results / name).string() + ".json");
  const std::vector<Yardstick> all = named_yardsticks(files);
  std::map<Health, size_t> healthy;
  std::map<Health, size_t> halved;
  for (const Yardstick& own : all) {
    for (const Yardstick& other : all) {
      if (&own == &other) continue;
      Patient machine;
      machine.run.devices = own.run.devices;
      machine.run.results = own.run.results;
      machine.run.check->devices.clear();
      for (const DeviceInfo& device : own.run.devices) machine.run.check->devices.push_back({device.id});
      machine.yardsticks = {other};
      for (auto* counts : {&healthy, &halved}) {
        machine.verdict();
        for (const Examination& exam : machine.run.check->devices) {
          if (!exam.findings[1].cause.starts_with("no_like")) ++(*counts)[exam.findings[0].verdict];
        }
        for (Result& result : machine.run.results) result.seconds = result.seconds->scaled(2);
      }
    }
  }
  EXPECT_EQ(healthy[Health::fail], 0U);
  EXPECT_LT(10 * healthy[Health::warn], healthy[Health::pass]);
  EXPECT_GT(halved[Health::warn] + halved[Health::fail],
            3 * (halved[Health::pass] + halved[Health::unknown]));
}

}  // namespace
}  // namespace clsweep
