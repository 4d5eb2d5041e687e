#pragma once

#include <utility>

#include "runner/load_watch.hpp"
#include "runner/worker_link.hpp"

namespace clsweep {

// One worker for each device, started at first need and kept for the run. Only one is awake at a time.
class Workers {
 public:
  explicit Workers(bool verbose);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  // Tells a device's worker from those that it had before, and from none: that is 0.
  [[nodiscard]] uint64_t generation(const DeviceInfo& device) const;

  // Suspends the worker that is awake, wakes or starts the device's own, and follows the order to its answer.
  // A worker that is lost, or that is interrupted by an exception, is ended.
  Answer ask(const DeviceInfo& device, const Order& order, const Overdue& overdue);

  void end(const DeviceInfo& device);

  // Whether other programs were busy during any order since the last call.
  bool were_disturbed() { return load_.was_busy(); }
  [[nodiscard]] const OtherLoad& other_load() const { return load_.so_far(); }

 private:
  struct Worker {
    uint64_t generation = 0;
    std::unique_ptr<WorkerLink> link;
  };

  bool verbose_;
  std::map<std::string, Worker> workers_;
  uint64_t started_ = 0;
  LoadWatch load_;
};

}  // namespace clsweep
