#pragma once

#include <bit>
#include <map>

#include "backends/opencl/api.hpp"
#include "model/job.hpp"
#include "model/timing.hpp"

namespace clsweep::opencl {

// An open device: its context, its queues and the programs built so far.
class Session {
 public:
  explicit Session(const DeviceInfo& described);

  // Builds each source and options once.
  const cl::Program& program(const std::string& source, const std::string& options);
  const cl::Program& program(const Kernel& kernel);
  void trim_programs() {
    if (builds_.size() > 64) builds_.clear();
  }

  // Enqueues the kernel over its range.
  static void enqueue(const cl::CommandQueue& on, const cl::Kernel& kernel, const Kernel& range,
                      cl::Event* event = nullptr);

  // One launch, waited for, on both clocks.
  [[nodiscard]] Timing timed_launch(const cl::Kernel& kernel, const Kernel& range) const;

  // For copies that run beside the work of `plain_queue`. Made at first use.
  const cl::CommandQueue& second_queue();

  // The size of the buffers that the program needs for itself. An embedded device may allow only 1 MiB.
  [[nodiscard]] uint64_t helper_bytes() const {
    return std::bit_floor(std::min(32 * MiB, info.max_alloc_bytes));
  }

  const DeviceInfo info;
  const cl::Device device;
  const cl::Context context;
  const cl::CommandQueue queue;  // records event times

  // Recording event times slows launches down, so jobs on the wall clock use this one.
  const cl::CommandQueue plain_queue;

 private:
  struct Build {
    cl::Program program;
    std::optional<std::string> failure;
  };
  const cl::Program& built(Build& build, const std::string& options,
                           const std::function<cl::Program()>& make);

  std::map<std::tuple<std::string, std::string, std::string>, Build> builds_;
  cl::CommandQueue second_queue_;
};

}  // namespace clsweep::opencl
