// A device's sensors, whichever source has them. Only workers call these, since a library may hang.
#pragma once

#include <functional>
#include <memory>

#include "model/device.hpp"
#include "platform/sensor_source.hpp"

namespace clsweep {

// Null for a device that has none. One that NVML knows uses NVML, whatever its kind.
std::unique_ptr<SensorSource> sensor_source(const DeviceInfo& device);

SensorState sensor_state(const DeviceInfo& device);

// Clocks, temperature and throttle reasons, as a case records them. One that copies records the link too.
Facts conditions_of(const Reading& reading, bool with_link);

// Reads the sensors on a thread of its own, so that no launch waits for them.
class SensorLog {
 public:
  explicit SensorLog(const DeviceInfo& device);
  explicit SensorLog(std::function<std::unique_ptr<SensorSource>()> open);
  SensorLog(const SensorLog&) = delete;
  SensorLog& operator=(const SensorLog&) = delete;
  ~SensorLog();

  // For the time since the last call. It does not wait, so what was not read in that time is empty. Watts
  // from an energy counter reach back as far as it takes to know them, about a second.
  Reading take();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace clsweep
