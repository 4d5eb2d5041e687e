#pragma once

#include "backends/executor.hpp"
#include "model/sampling.hpp"
#include "model/workload.hpp"

namespace clsweep {

// What the cases that work on one set of arrays share.
struct Context {
  const Workload& workload;
  const DeviceInfo& device;
  Executor& executor;
  const Sampling& sampling;
  uint64_t free_host_bytes;  // before the arrays were made
  std::unique_ptr<Workspace> workspace = executor.new_workspace();
};

// One case in one form, built and ready to launch.
class Candidate {
 public:
  // Throws a CaseFailure if the device cannot run it.
  Candidate(const Context& context, const Case& spec, Form form, const Extent& offset = {});

  [[nodiscard]] const Form& form() const { return form_; }
  [[nodiscard]] const Job& job() const { return *job_; }
  [[nodiscard]] Launcher& launcher() const { return *launcher_; }

  // `count` launches; with the caches emptied before each, if the case is cold.
  Timing launch(uint64_t count);

 private:
  void build(const Case& spec, const Extent& offset);

  const Context& context_;
  Form form_;
  bool cold_;
  std::unique_ptr<Job> job_;
  std::unique_ptr<Launcher> launcher_;
};

}  // namespace clsweep
