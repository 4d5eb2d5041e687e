// What `run` and `tune` share: from a plan to a result file and a summary.
#pragma once

#include "analysis/advice.hpp"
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

  // The steps from a plan to its results, in their order. Those that return a number give the exit status.
  // Prints the hints and warnings at once, so that a run that was not meant can be stopped.
  static void announce(Campaign& campaign, const Inventory& inventory);
  // In place of the rest, if nothing is to be measured.
  [[nodiscard]] int list(const Campaign& campaign) const;
  void begin(Run& run, const Inventory& inventory);
  // Returns false if a signal or the budget stopped it.
  bool measure(Campaign& campaign);
  // Gives every case of the plan a result, in the plan's order.
  void close(Campaign& campaign, bool ran_to_its_end) const;
  // Writes the results and the summary. `write_more` writes further files, and returns lines that say so.
  [[nodiscard]] int finish(const Campaign& campaign,
                           const std::function<std::string(const Advice&)>& write_more = {}) const;

  [[nodiscard]] const ResultPlace& place() const { return place_; }
  [[nodiscard]] Journal& journal() { return place_.journal(); }
  // Of the budget.
  [[nodiscard]] double seconds_left(const RunOptions& options) const;

 private:
  SweepArguments arguments_;
  RunningWatch watch_;
  ResultPlace place_;
};

}  // namespace clsweep
