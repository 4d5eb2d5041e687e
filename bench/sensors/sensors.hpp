// A device's sensors, whichever source has them. Only workers call these, since a library may hang.
#pragma once

#include <memory>

#include "model/device.hpp"
#include "model/readings.hpp"

namespace clsweep {

SensorState sensor_state(const DeviceInfo& device);

// Reads the sensors on a thread of its own, so that no launch waits for them.
class SensorLog {
 public:
  explicit SensorLog(const DeviceInfo& device);
  SensorLog(const SensorLog&) = delete;
  SensorLog& operator=(const SensorLog&) = delete;
  ~SensorLog();

  // For the time since the last call. It does not wait.
  Reading take();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace clsweep
