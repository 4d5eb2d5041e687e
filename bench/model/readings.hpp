// What a device's sensors tell. A value that cannot be read is empty, never zero.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/vocabulary.hpp"

namespace clsweep {

struct PcieLink {
  uint64_t generation = 0;
  uint64_t width = 0;  // lanes

  bool operator==(const PcieLink&) const = default;
};

// Why a device runs below its clock.
enum class Throttle { power_cap, thermal, hardware_thermal, power_brake, hardware_slowdown };
constexpr auto names(Throttle /*tag*/) {
  return std::array{"power_cap", "thermal", "hardware_thermal", "power_brake", "hardware_slowdown"};
}

// Over a stretch of time.
struct Reading {
  std::optional<double> celsius;  // the highest
  std::optional<double> watts;    // the mean, as are the clocks
  std::optional<double> clock_mhz;
  std::optional<double> memory_clock_mhz;
  std::optional<std::vector<Throttle>> throttles;  // all that were seen
  std::optional<PcieLink> link;                    // the best that was seen
};

// The memory's own record of its errors. The counts only grow while the driver is loaded.
struct ErrorCounts {
  std::optional<uint64_t> corrected;
  std::optional<uint64_t> uncorrected;
  std::optional<uint64_t> remapped_rows;  // or retired pages, on older cards
  std::optional<bool> remap_pending;      // until the card is reset
  std::optional<bool> remap_failed;       // no spare row was left
};

// What does not change from moment to moment.
struct SensorState {
  std::vector<std::string> sources;  // that answered: NVML, hwmon, RAPL, cpufreq, EDAC
  std::vector<std::string> hints;    // sentences on a sensor that is there but could not be read
  std::optional<double> power_limit_w;
  std::optional<double> default_power_limit_w;
  std::optional<double> slowdown_celsius;
  std::optional<double> max_clock_mhz;
  std::optional<PcieLink> card_link;  // the best that the card can do
  std::optional<PcieLink> slot_link;  // the best that this machine lets it do
  std::optional<uint64_t> free_memory_bytes;
  ErrorCounts errors;
};

}  // namespace clsweep
