#include "cli/build_info.hpp"
#include "cli/resuming.hpp"
#include "cli/sweep.hpp"
#include "platform/machine.hpp"
#include "runner/inventory.hpp"
#include "runner/plan.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

// Only if all that was named has several dimensions can a list have been meant as a shape.
void warn_about_shapes(const OptionValues& values, const Workloads& workloads, RunOptions& options) {
  size_t dimensions = options.selection.workloads.empty() ? 1 : 3;
  for (const std::string& name : options.selection.workloads)
    dimensions = std::min(dimensions, find_workload(workloads, name).dimensions);
  for (const char* option : {"sizes", "local"}) {
    if (const auto warning = check_shape_commas(values, option, dimensions))
      options.warnings.push_back(*warning);
  }
}

}  // namespace

int run_command(SweepArguments arguments) {
  const Workloads& workloads = built_in_workloads();
  RunOptions options = parse_options(arguments.options, workloads);
  warn_about_shapes(arguments.options, workloads, options);
  Sweep sweep(std::move(arguments));
  OptionValues values = sweep.arguments().options;
  std::optional<Run> run = sweep.earlier_run(false);
  if (run) {
    values = run->info.options = resumed_options(run->info.options, values);
    run->info.command = "clsweep run" + options_text(values);
    options = parse_options(values, workloads);
  }
  const Inventory inventory =
      take_inventory(options.sampling.timeout_seconds, options.selection.devices, options.budget_seconds);
  const std::vector<DeviceInfo> devices = choose_devices(inventory, options.selection.devices);
  if (run) {
    require_same_setup(*run, devices);
    run->info.version = build_info::version;
  } else {
    run = sweep.new_run(options, values, devices, "clsweep run" + options_text(values));
  }
  Campaign campaign{.run = std::move(*run), .workloads = workloads, .options = options};
  // Without a device there is no plan, but still a file that tells of the driver's failure.
  if (!devices.empty())
    campaign.plan =
        make_plan(options.selection, campaign.run.devices, workloads, machine::total_memory_bytes());
  Sweep::announce(campaign, inventory);
  if (!sweep.measures()) return sweep.list(campaign);
  sweep.begin(campaign.run, inventory);
  sweep.close(campaign, sweep.measure(campaign));
  return sweep.finish(campaign);
}

}  // namespace clsweep
