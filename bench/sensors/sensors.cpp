#include "sensors/sensors.hpp"

#include <fmt/ranges.h>

#include "sensors/nvml.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {

std::unique_ptr<SensorSource> sensor_source(const DeviceInfo& device) {
  if (auto card = nvml_source(device)) return card;
  return device.is_cpu() ? cpu_sensors(machine::cpus_at_start(), machine::container_cores())
                         : gpu_sensors(device);
}

SensorState sensor_state(const DeviceInfo& device) {
  const auto source = sensor_source(device);
  SensorState state = source ? source->state() : SensorState{};
  if (state.sources.empty() && is_nvidias(device)) {
    state.hints.emplace_back(
        "NVIDIA's management library, NVML, is missing, does not start or does not know this card. It comes "
        "with the driver: see whether nvidia-smi works.");
  }
  return state;
}

Facts conditions_of(const Reading& reading, bool with_link) {
  Facts facts;
  note_fact(facts, "sm_clock_mhz", reading.clock_mhz);
  note_fact(facts, "memory_clock_mhz", reading.memory_clock_mhz);
  note_fact(facts, "temperature_c", reading.celsius);
  if (reading.throttles) {
    // In the order of Throttle.
    constexpr std::array texts = {"power cap", "thermal slowdown", "hardware thermal slowdown", "power brake",
                                  "hardware slowdown"};
    std::vector<const char*> named;
    for (const Throttle throttle : *reading.throttles)
      named.push_back(texts.at(static_cast<size_t>(throttle)));
    facts["throttle"] = named.empty() ? "none" : fmt::format("{}", fmt::join(named, ", "));
  }
  if (with_link && reading.link) {
    facts["pcie_generation"] = std::to_string(reading.link->generation);
    facts["pcie_width"] = std::to_string(reading.link->width);
  }
  return facts;
}

}  // namespace clsweep
