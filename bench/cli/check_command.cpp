#include <fmt/format.h>

#include "cli/check_text.hpp"
#include "cli/outputs.hpp"
#include "cli/progress.hpp"
#include "cli/sweep.hpp"
#include "cli/yardsticks.hpp"
#include "model/quantities.hpp"
#include "model/text.hpp"
#include "platform/machine.hpp"
#include "platform/terminal.hpp"
#include "platform/wrapping.hpp"
#include "runner/soaking.hpp"
#include "store/result_file.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

double soak_seconds_of(const OptionValues& values) {
  if (!values.contains("duration")) return 60;
  const std::string& text = values.at("duration");
  return to_seconds(text) == 0.0 ? 0 : parse_seconds("duration", text);
}

// Nothing: each device's default.
std::optional<double> memory_share_of(const OptionValues& values) {
  if (!values.contains("memory")) return std::nullopt;
  const std::string text = trim(values.at("memory"));
  const bool has_sign = text.ends_with('%');
  const auto share = to_share(has_sign ? text : text + "%");
  if (!share || !(*share >= 0 && *share <= 1)) {
    throw UsageError(fmt::format(
        "--memory takes a percentage of the free memory from 0 to 100, such as 50 or 50%, not '{}'", text));
  }
  if (!has_sign && *share > 0 && *share < 0.01) {
    throw UsageError(fmt::format("--memory {} could be a share or a percentage; write {:g}% or {:g}%", text,
                                 *share * 1e4, *share * 100));
  }
  return share;
}

}  // namespace

int check_command(const CheckArguments& check, SweepArguments arguments) {
  const Workloads& workloads = built_in_workloads();
  const OptionValues values = arguments.options;
  RunOptions options = parse_options(values, workloads);
  double& timeout = options.sampling.timeout_seconds;
  timeout =
      values.contains("timeout") ? std::max(timeout, least_patience_seconds) : Sampling{}.timeout_seconds;
  const double soak_seconds = soak_seconds_of(values);
  const std::optional<double> memory_share = memory_share_of(values);
  if (check.json && arguments.out && is_stdout(*arguments.out))
    throw UsageError("--json and --out - both print to stdout; leave one out");
  std::vector<Yardstick> yardsticks = named_yardsticks(check.against);

  Sweep sweep(std::move(arguments));
  const Inventory inventory = take_inventory(options.sampling.timeout_seconds, options.selection.devices);
  const std::vector<DeviceInfo> devices = choose_devices(inventory, options.selection.devices);
  if (!sweep.measures()) {
    for (const DeviceInfo& device : devices)
      print_result(paragraph(printable(fmt::format("Would check {} ({}).", device.id, device.shown_name()))));
    return 0;
  }
  std::string command = std::string(check_command_name) + options_text(values);
  for (const std::string& path : check.against) command += options_text({{"against", without_paths(path)}});
  Campaign campaign{.run = sweep.new_run(options, values, devices, command),
                    .plan = checkup_plan(devices, workloads, machine::total_memory_bytes()),
                    .workloads = workloads,
                    .options = options};
  for (Yardstick& collected : collected_yardsticks(devices)) yardsticks.push_back(std::move(collected));
  Sweep::announce(campaign, inventory);
  sweep.begin(campaign.run, inventory);

  Run& run = campaign.run;
  bool complete = false;
  {
    StageProgress progress(std::nullopt);
    const auto show = [&](double share, const std::string& activity) { progress.show(share, activity); };
    const bool verbose = sweep.arguments().verbose;
    Examiner examiner(campaign, verbose, show);
    try {
      examiner.read_sensors(&Examination::before);
      if (!sweep.measure(campaign)) throw Stopped();
      if (memory_share != 0.0) examiner.test_memory(memory_share);
      if (soak_seconds > 0) soak_devices(campaign, soak_seconds, verbose, show);
      examiner.read_sensors(&Examination::after);
      complete = true;
    } catch (const Stopped&) {
      run.check->interrupted = true;
    }
  }
  sweep.close(campaign, complete);
  run.info.complete &= complete;
  judge_health(run, yardsticks);

  const std::string saved = sweep.place().store(run, result_file_text(run, advise({&run, 1}), {}), false);
  if (check.json) {
    print_result(checkup_json(*run.check));
    print_status(saved);
  } else if (sweep.place().on_stdout()) {
    print_status(checkup_text(run, false));
  } else {
    print_result(checkup_text(run, stdout_wants_colour()) + saved);
  }
  if (!complete) return 128 + interrupt_signal();
  return run.check->verdict == Health::fail ? 1 : 0;
}

}  // namespace clsweep
