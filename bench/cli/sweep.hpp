// What `run` and `tune` share: from a plan to a result file and a summary.
#pragma once

#include "cli/commands.hpp"
#include "cli/result_place.hpp"
#include "platform/pauses.hpp"
#include "runner/inventory.hpp"
#include "runner/supervisor.hpp"

namespace clsweep {

class Sweep {
 public:
  // Claims the output files, unless nothing will be measured. Throws a UsageError.
  explicit Sweep(SweepArguments arguments);

  [[nodiscard]] const SweepArguments& arguments() const { return arguments_; }

  [[nodiscard]] bool measures() const { return !arguments_.dry_run && !arguments_.benchmark.list_tests; }

  // The run that --resume is to finish, if there is one.
  [[nodiscard]] std::optional<Run> earlier_run(bool users_kernel) const;

  // A run with no results yet.
  [[nodiscard]] Run new_run(const RunOptions& options, const OptionValues& values,
                            const std::vector<DeviceInfo>& devices, std::string command) const;

  // Plans, then lists the plan or measures it. Returns the exit status.
  int carry_out(Campaign campaign, const Inventory& inventory);

 private:
  void write_results(const Run& run, const RunOptions& options) const;

  SweepArguments arguments_;
  RunningWatch watch_;
  ResultPlace place_;
};

}  // namespace clsweep
