// Watts from made-up counters and gauges, and the thread that reads them.
#include <gtest/gtest.h>

#include <cmath>
#include <future>

#include "backends/cpu/executor.hpp"
#include "measure/watts.hpp"
#include "samples.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

// Draws 50 W until 0.1 s and then 400 W. Its counter moves every 0.1 s.
struct MadeUpCard {
  double between_looks = 0.004;
  double counted_share = 1;
  std::optional<double> gauge_lag;
  PowerRecord record;
  double now = 0;

  void run_until(double seconds) {
    for (; now < seconds; now += between_looks) {
      const double step = std::floor((now - 0.033) / 0.1) * 0.1 + 0.033;
      record.add_count(now, now + 1e-4, 1000 + counted_share * (50 * step + 350 * std::max(step - 0.1, 0.0)));
      if (gauge_lag) record.add_gauge(now, {now < *gauge_lag ? 50.0 : 401.0, *gauge_lag});
    }
  }

  PowerSpan first_steady() {
    while (now < 2 && !record.steady()) run_until(now + 0.01);
    return record.steady().value_or(PowerSpan{});
  }
};

TEST(Power, ASteadySpanLiesBetweenStepsAndLeavesOutTheRamp) {
  for (const double between_looks : {0.001, 0.004, 0.007, 0.019}) {
    const PowerSpan span = MadeUpCard{.between_looks = between_looks}.first_steady();
    EXPECT_NEAR(span.watts, 400, 400 * span.error) << between_looks;
    EXPECT_LE(span.error, 0.05);
    EXPECT_LT(span.to_seconds, between_looks < 0.005 ? 0.45 : 0.8);
  }
  EXPECT_EQ(MadeUpCard{.between_looks = 0.15}.first_steady().watts, 0);
}

TEST(Power, TheGaugeStandsInForACounterThatIsStuckOrLosesEnergy) {
  EXPECT_TRUE(MadeUpCard{.gauge_lag = 0.2}.first_steady().is_counted);
  EXPECT_EQ((MadeUpCard{.counted_share = 0.6, .gauge_lag = 0.2}.first_steady().watts), 401);
  EXPECT_EQ((MadeUpCard{.counted_share = 0, .gauge_lag = 1.1}.first_steady().watts), 401);
  EXPECT_EQ(MadeUpCard{.counted_share = 0}.first_steady().watts, 0);
}

TEST(Power, ShortStretchesGetTrueWattsOrNone) {
  for (const double stretch : {0.03, 0.1, 0.25}) {
    MadeUpCard card{.between_looks = 0.021};
    card.run_until(0.1);
    EXPECT_FALSE(card.record.take_watts());
    card.run_until(2);
    card.record.take_watts();
    int answers = 0;
    while (card.now < 5) {
      card.run_until(card.now + stretch);
      const auto watts = card.record.take_watts();
      answers += watts ? 1 : 0;
      EXPECT_NEAR(watts.value_or(400), 400, 12);
    }
    EXPECT_GE(answers, 11);
    EXPECT_FALSE(card.record.take_watts());
  }
}

struct ScriptedSensors final : SensorSource {
  std::function<Reading()> read;
  SensorState state() override { return {}; }
  Reading now() override { return read(); }
  std::optional<double> joules() override { return std::nullopt; }
  std::optional<PowerGauge> gauge() override { return PowerGauge{80, 0}; }
  bool is_shared() override { return false; }

  static SourceOpener opener(const std::function<Reading()>& read = {}) {
    return [read] {
      auto source = std::make_unique<ScriptedSensors>();
      source->read = read;
      return source;
    };
  }
};

TEST(SensorLog, JoinsItsReadingsAndWaitsForNoStuckLibrary) {
  const auto is_stuck = std::make_shared<std::promise<void>>();
  std::promise<void> release;
  const std::vector<Reading> script = {
      {.celsius = 70, .clock_mhz = 1000, .throttles = std::vector{Throttle::thermal}, .link = PcieLink{4, 8}},
      {.celsius = 60, .clock_mhz = 2000, .throttles = std::vector<Throttle>{}, .link = PcieLink{1, 16}}};
  {
    SensorLog log(
        ScriptedSensors::opener([=, released = release.get_future().share(), calls = size_t{0}]() mutable {
          if (calls < script.size()) return script[calls++];
          is_stuck->set_value();
          released.wait();
          return Reading{};
        }));
    is_stuck->get_future().wait();
    const Reading all = log.take();
    EXPECT_EQ(std::tuple(all.celsius, all.clock_mhz, all.watts), std::tuple(70, 1500, 80));
    EXPECT_TRUE(all.throttles == script[0].throttles && all.link == script[0].link && !all.memory_clock_mhz);
    const Reading none = log.take();
    EXPECT_FALSE(none.celsius || none.watts || none.throttles || none.link);
  }
  release.set_value();
}

TEST(Power, AHostsStretchIsVerifiedAndCounted) {
  const DeviceInfo device = samples::device("serial", Kind::serial);
  const auto executor = make_host_executor(device);
  const Sampling sampling;
  const Context context{find_workload(built_in_workloads(), "triad"), device, *executor, sampling, GiB};
  Candidate candidate(context, {.type = Type::f32, .size = {1000}}, {});
  const MeteredStretch stretch = run_stretch(candidate, ScriptedSensors::opener()).value_or(MeteredStretch{});
  EXPECT_EQ(stretch.watts, 80);
  EXPECT_GT(stretch.launches_per_second, 0);
}

}  // namespace
}  // namespace clsweep
