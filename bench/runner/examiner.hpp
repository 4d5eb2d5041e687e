// Leads the devices of a check through the reading of their sensors and the test of their memory.
#pragma once

#include "runner/schedule.hpp"
#include "runner/worker_link.hpp"

namespace clsweep {

// The cases by which a check judges speed and copies: each device's peaks, at its own sizes.
std::vector<Case> checkup_plan(const std::vector<DeviceInfo>& devices, const Workloads& workloads,
                               uint64_t machine_bytes);

using OnCheckProgress = std::function<void(double share, const std::string& activity)>;

// Each step books what it finds in `campaign.run.check` as it goes, and may throw Stopped.
class Examiner {
 public:
  Examiner(Campaign& campaign, bool verbose, OnCheckProgress on_progress);

  void read_sensors(std::optional<SensorState> Examination::*moment);
  void test_memory(std::optional<double> share);

 private:
  [[nodiscard]] std::vector<Examination>& examinations() const { return campaign_.run.check.value().devices; }
  [[nodiscard]] const DeviceInfo& device_of(const Examination& examination) const;
  void test_memory_of(Examination& examination, std::optional<double> share);

  Campaign& campaign_;
  bool verbose_;
  OnCheckProgress on_progress_;
};

}  // namespace clsweep
