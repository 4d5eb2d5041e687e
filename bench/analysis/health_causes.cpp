// What the sensors and the conditions say about why a device is slow.
#include <fmt/format.h>

#include "analysis/health_tests.hpp"
#include "analysis/warnings.hpp"
#include "model/text.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {
namespace {

const Diagnosis too_hot{"thermal", "It runs too hot: check the fans, the airflow and the heat sink."};
const Diagnosis braked{"power_brake",
                       "The machine is braking the card's power: check the power supply and its cables."};
const Diagnosis self_protecting{
    "hardware_slowdown",
    "The card is guarding itself against heat or a weak supply: check its cooling and its power cables."};

template <class Test>
std::optional<Throttling> throttling_where(const Soak& soak, Throttling found, size_t fewest, Test shows) {
  size_t count = 0;
  double start = soak.start_seconds;
  for (const SoakPoint& point : soak.points) {
    if (shows(point)) {
      ++count;
      found.seconds += point.at_seconds - start;
    }
    start = point.at_seconds;
  }
  return count >= fewest ? std::optional(found) : std::nullopt;
}

std::optional<Diagnosis> diagnose_clock(const Examined& examined, const Result& result, double reached) {
  const std::string throttle = text_among(result.conditions, "throttle");
  if (throttle.find("thermal") != std::string::npos) return too_hot;
  if (throttle.find("power brake") != std::string::npos) return braked;
  if (throttle.find("hardware slowdown") != std::string::npos) return self_protecting;

  const SensorState& state = examined.sensors();
  if (throttle == "power cap" && has_lowered_limit(state)) {
    return Diagnosis{
        "power_limit",
        fmt::format("Its power limit is set to {:.0f} W, below the default of {:.0f} W: raise it "
                    "with nvidia-smi -pl, unless that is meant.",
                    state.power_limit_w.value_or(0), state.default_power_limit_w.value_or(0)),
        true};
  }
  const bool is_memory = result.spec.role == Role::memory;
  const std::string clock = is_memory ? "memory_clock_mhz" : "sm_clock_mhz";
  const double mhz = number_among(result.conditions, clock);
  const double highest = number_among(examined.device.conditions, "max_" + clock);
  constexpr double share_worth_naming = 0.9;
  // A healthy GeForce card runs well below its highest clock, which is then no reason for a larger shortfall.
  if (mhz == 0 || mhz >= std::min(share_worth_naming, reached / least_working_clock_share) * highest)
    return std::nullopt;
  const std::string seen = fmt::format("Its {}clock was {:.0f} MHz, where the highest is {:.0f}",
                                       is_memory ? "memory " : "", mhz, highest);
  if (throttle != "power cap")
    return Diagnosis{"low_clock", seen + ": see whether it is locked (nvidia-smi -q -d CLOCK)."};
  // Matrix units take any card to its limit.
  if (result.spec.role == Role::matrix_units) return std::nullopt;
  return Diagnosis{"low_clock", seen + ", at its power limit: check its cooling and its power cables."};
}

std::optional<Diagnosis> diagnose_host(const Examined& examined, const Result& result) {
  const RunInfo& info = examined.run.info;
  const DeviceInfo& device = examined.device;
  if (result.disturbed || (device.is_cpu() && info.busy.seconds > info.seconds / 4)) {
    return Diagnosis{
        "busy",
        "Other programs were busy meanwhile, which is the likely cause: run the check again on a "
        "quiet machine.",
        true};
  }
  if (device.is_host() && is_debug_build(info)) {
    return Diagnosis{"debug_build",
                     "This is a debug build of clsweep: build it with CMAKE_BUILD_TYPE=Release.", true};
  }
  for (const char* name : {"shared_cores", "idle_cores"}) {
    if (const std::string setting = text_among(result.conditions, name); !setting.empty()) {
      return Diagnosis{
          "threads",
          fmt::format("Because of {}, OpenMP does not put one thread on each core: change that.", setting),
          true};
    }
  }
  if (result.has_note(Note::Code::form_left_out)) {
    return Diagnosis{"build_failed",
                     "The driver could not compile one form of the kernel, perhaps the fastest: update it.",
                     true};
  }
  return std::nullopt;
}

}  // namespace

bool shows_throttle(const SoakPoint& point, Throttle reason) {
  return point.reading.throttles && contains(*point.reading.throttles, reason);
}

std::optional<Throttling> throttling_of(const Examined& examined) {
  if (!examined.exam.soak) return std::nullopt;
  const Soak& soak = *examined.exam.soak;
  const auto slowdown_celsius = examined.sensors().slowdown_celsius;
  const auto is_hot = [&](const SoakPoint& point) {
    return shows_throttle(point, Throttle::thermal) || shows_throttle(point, Throttle::hardware_thermal);
  };
  const auto is_at_limit = [&](const SoakPoint& point) {
    return slowdown_celsius && point.reading.celsius >= slowdown_celsius;
  };
  const auto shows = [](Throttle reason) {
    return [reason](const SoakPoint& point) { return shows_throttle(point, reason); };
  };
  if (auto found = throttling_where(soak, {too_hot, "a thermal slowdown"}, 1, is_hot)) return found;
  if (auto found = throttling_where(soak, {too_hot, "a temperature at its limit"}, 1, is_at_limit))
    return found;
  if (auto found = throttling_where(soak, {braked, "a power brake"}, 1, shows(Throttle::power_brake)))
    return found;
  // NVML also reports this one for a moment when the clock changes.
  return throttling_where(soak, {self_protecting, "a hardware slowdown"}, 2,
                          shows(Throttle::hardware_slowdown));
}

Diagnosis diagnose_shortfall(const Examined& examined, const Result& result, double reached) {
  if (auto found = diagnose_clock(examined, result, reached)) return *found;
  if (auto found = diagnose_host(examined, result)) return *found;
  if (const auto found = throttling_of(examined)) return found->diagnosis;
  const DeviceInfo& device = examined.device;
  const auto free = examined.sensors().free_memory_bytes;
  // The driver and a desktop take less than this.
  if (!device.uses_host_memory() && free && *free < device.memory_bytes / 4 * 3) {
    return {"occupied",
            fmt::format("Only {} of its {} were free, so another program probably shares it: run the check "
                        "again when the card is idle.",
                        bytes_text(*free), bytes_text(device.memory_bytes)),
            true};
  }
  if (!device.uses_host_memory()) {
    return {"slow",
            "No sensor shows why: see whether another program uses the card, and check its clocks, its power "
            "limit and the driver's version."};
  }
  if (result.spec.role == Role::memory) {
    return {"slow",
            "Fewer or slower memory modules do that, and so do other guests of a virtual machine's host: "
            "check that every memory channel is filled."};
  }
  return {"slow",
          "A power-saving mode, weak cooling or other guests of a virtual machine's host do that: check the "
          "frequency governor and the fans."};
}

bool may_be_at_limit(std::optional<double> watts, const SensorState& state) {
  return !watts || !state.power_limit_w || *watts >= 0.8 * *state.power_limit_w;
}

bool has_lowered_limit(const SensorState& state) {
  return state.power_limit_w && *state.power_limit_w + 1 < state.default_power_limit_w.value_or(0);
}

std::optional<double> mean_reading(std::span<const SoakPoint> points, Sensor sensor) {
  double sum = 0;
  double count = 0;
  for (const SoakPoint& point : points) {
    if (const auto value = point.reading.*sensor) {
      sum += *value;
      ++count;
    }
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

std::optional<double> highest_reading(std::span<const SoakPoint> points, Sensor sensor) {
  std::optional<double> highest;
  for (const SoakPoint& point : points) highest = std::max(highest, point.reading.*sensor);
  return highest;
}

}  // namespace clsweep
