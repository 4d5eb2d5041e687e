// A device's sensors, whichever source has them. Only workers call these, since a library may hang.
#pragma once

#include <functional>
#include <memory>

#include "model/device.hpp"
#include "sensors/power.hpp"

namespace clsweep {

// Null for a device that has none. One that NVML knows uses NVML, whatever its kind.
std::unique_ptr<SensorSource> sensor_source(const DeviceInfo& device);

using SourceOpener = std::function<std::unique_ptr<SensorSource>()>;

SensorState sensor_state(const DeviceInfo& device);

// Clocks, temperature and throttle reasons, as a case records them. One that copies records the link too.
Facts conditions_of(const Reading& reading, bool with_link);

// Reads the sensors on a thread of its own, so that no launch waits for them. Start it with the load.
class SensorLog {
 public:
  enum class Of { everything, power_alone };

  explicit SensorLog(const DeviceInfo& device);
  explicit SensorLog(SourceOpener open, Of what = Of::everything);
  SensorLog(const SensorLog&) = delete;
  SensorLog& operator=(const SensorLog&) = delete;
  ~SensorLog();

  // For the time since the last call. It does not wait, so what was not read in that time is empty. Watts
  // from an energy counter reach back as far as it takes to know them, up to a second.
  Reading take();

  // For a load that began with the log and has not changed, on the clock of seconds().
  [[nodiscard]] std::optional<PowerSpan> steady_power() const;
  [[nodiscard]] double seconds() const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace clsweep
