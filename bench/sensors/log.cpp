#include <cmath>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "model/timing.hpp"
#include "platform/machine.hpp"
#include "sensors/sensors.hpp"

namespace clsweep {
namespace {

using namespace std::chrono_literals;

// The energy counter is looked at more often than the rest, to time its steps.
constexpr auto between_looks = 20ms;
constexpr auto between_close_looks = 4ms;
constexpr double between_gauges_seconds = 0.04;
constexpr double between_readings_seconds = 0.08;

// Sensors that are slow to answer are asked more seldom, down to once a second.
constexpr double most_reading_share = 0.1;
constexpr double most_between_readings_seconds = 1;

// A thread that is stuck in a library is left behind.
constexpr auto time_to_end = 200ms;

std::optional<double> mean_among(const std::vector<Reading>& readings,
                                 std::optional<double> Reading::*field) {
  double sum = 0;
  double count = 0;
  for (const Reading& reading : readings) {
    sum += (reading.*field).value_or(0);
    count += (reading.*field) ? 1 : 0;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

Reading over_all(const std::vector<Reading>& readings) {
  Reading all{.clock_mhz = mean_among(readings, &Reading::clock_mhz),
              .memory_clock_mhz = mean_among(readings, &Reading::memory_clock_mhz)};
  // Each generation doubles a lane's rate.
  const auto rate_of = [](const std::optional<PcieLink>& link) {
    return link ? std::ldexp(static_cast<double>(link->width), static_cast<int>(link->generation)) : 0;
  };
  for (const Reading& reading : readings) {
    all.celsius = std::max(all.celsius, reading.celsius);
    if (rate_of(reading.link) > rate_of(all.link)) all.link = reading.link;
    if (!reading.throttles) continue;
    if (!all.throttles) all.throttles.emplace();
    for (const Throttle throttle : *reading.throttles) {
      if (!contains(*all.throttles, throttle)) all.throttles->push_back(throttle);
    }
  }
  return all;
}

}  // namespace

// The mutex is never held while a sensor is asked.
struct SensorLog::Shared {
  std::mutex mutex;
  std::condition_variable changed;
  bool stopping = false;
  bool ended = false;
  std::vector<Reading> readings;
  PowerRecord power;
  Stopwatch clock;

  void watch(SensorSource& source, Of what) {
    double next_gauge = 0;
    double next_reading = 0;
    const bool has_own_power = !source.is_shared();
    for (bool stops = false; !stops;) {
      const double asked = clock.seconds();
      const auto joules = has_own_power ? source.joules() : std::nullopt;
      const double answered = clock.seconds();
      std::optional<PowerGauge> gauge;
      if (has_own_power && answered >= next_gauge) {
        gauge = source.gauge();
        next_gauge = answered + between_gauges_seconds;
      }
      std::optional<Reading> reading;
      if (what == Of::everything && answered >= next_reading) {
        reading = source.now();
        next_reading = answered + std::clamp((clock.seconds() - answered) / most_reading_share,
                                             between_readings_seconds, most_between_readings_seconds);
      }

      std::unique_lock lock(mutex);
      if (joules) power.add_count(asked, answered, *joules);
      if (gauge) power.add_gauge(answered, *gauge);
      if (reading) readings.push_back(*reading);
      const bool looks_closely = joules && what == Of::power_alone;
      stops = changed.wait_for(lock, looks_closely ? between_close_looks : between_looks,
                               [&] { return stopping; });
    }
  }
};

SensorLog::SensorLog(const DeviceInfo& device) : SensorLog([device] { return sensor_source(device); }) {}

SensorLog::SensorLog(SourceOpener open, Of what) : shared_(std::make_shared<Shared>()) {
  std::thread([shared = shared_, open = std::move(open), what] {
    // Or it would share the core of the thread that launches.
    machine::unpin_thread();
    if (const auto source = open()) shared->watch(*source, what);
    const std::scoped_lock lock(shared->mutex);
    shared->ended = true;
    shared->changed.notify_all();
  }).detach();
}

SensorLog::~SensorLog() {
  std::unique_lock lock(shared_->mutex);
  shared_->stopping = true;
  shared_->changed.notify_all();
  shared_->changed.wait_for(lock, time_to_end, [&] { return shared_->ended; });
}

Reading SensorLog::take() {
  const std::scoped_lock lock(shared_->mutex);
  Reading reading = over_all(std::exchange(shared_->readings, {}));
  reading.watts = shared_->power.take_watts();
  return reading;
}

std::optional<PowerSpan> SensorLog::steady_power() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->power.steady();
}

double SensorLog::seconds() const { return shared_->clock.seconds(); }

}  // namespace clsweep
