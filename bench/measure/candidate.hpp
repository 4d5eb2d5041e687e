#pragma once

#include "backends/executor.hpp"
#include "runner/options.hpp"

namespace clsweep {

// What the cases of one heat share.
struct Arena {
  const Workload& workload;
  const DeviceInfo& device;
  Executor& executor;
  const Sampling& sampling;
  uint64_t free_host_bytes;
};

// One case in one form, built and ready to launch.
class Candidate {
 public:
  // Throws Unsupported if the device cannot run it.
  Candidate(const Arena& arena, const Case& spec, Form form, const Extent& offset = {});

  [[nodiscard]] const Form& form() const { return form_; }
  [[nodiscard]] const Job& job() const { return *job_; }
  [[nodiscard]] Launcher& launcher() const { return *launcher_; }

  // `count` launches; with the caches emptied before each, if the case is cold.
  Timing launch(uint64_t count);

 private:
  void build(const Case& spec, uint64_t steps, const Extent& offset);

  const Arena& arena_;
  Form form_;
  bool cold_;
  std::unique_ptr<Job> job_;
  std::unique_ptr<Launcher> launcher_;
};

}  // namespace clsweep
