// Leads the devices of a check through the tests that are not cases.
#pragma once

#include <deque>

#include "runner/schedule.hpp"
#include "runner/worker_link.hpp"

namespace clsweep {

// The cases by which a check judges speed and copies: each device's peaks, at its own sizes.
std::vector<Case> checkup_plan(const std::vector<DeviceInfo>& devices, const Workloads& workloads,
                               uint64_t machine_bytes);

// Each step books what it finds in `campaign.run.check` as it goes, and may throw Stopped.
class Examiner {
 public:
  using OnProgress = std::function<void(double share, const std::string& activity)>;

  Examiner(Campaign& campaign, bool verbose, OnProgress on_progress);

  void read_sensors(std::optional<SensorState> Examination::*moment);
  void test_memory(std::optional<double> share);
  void soak(double seconds);

 private:
  struct Soaking;

  [[nodiscard]] std::vector<Examination>& examinations() const { return campaign_.run.check.value().devices; }
  [[nodiscard]] const DeviceInfo& device_of(const Examination& examination) const;
  [[nodiscard]] Order opening(const DeviceInfo& device) const;
  [[nodiscard]] double patience_seconds() const;
  [[nodiscard]] std::vector<Order> soak_preparation(const DeviceInfo& device) const;
  void test_memory_of(Examination& examination, std::optional<double> share);
  void prepare(Soaking& soaking);
  void run_soak(std::deque<Soaking>& all, double seconds);

  Campaign& campaign_;
  bool verbose_;
  OnProgress on_progress_;
};

}  // namespace clsweep
