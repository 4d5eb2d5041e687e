#include <fmt/format.h>

#include "cli/resuming.hpp"
#include "cli/sweep.hpp"
#include "cli/tune_options.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/machine.hpp"
#include "runner/inventory.hpp"
#include "runner/plan.hpp"
#include "runner/worker_link.hpp"
#include "search/candidates.hpp"
#include "user_kernel/caveats.hpp"
#include "user_kernel/range.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

// Each device is asked about the macro values that those before it could not build. Returns whether any did.
bool inspect(UserKernel& user, const std::vector<DeviceInfo>& devices, double patience_seconds,
             Inventory& inventory) {
  Order order{.task = Task::inspect, .user = user};
  for (const Params& params : combinations(user.macros))
    order.build_options.push_back(user.options_for(params));
  const size_t combination_count = order.build_options.size();
  std::optional<std::string> complaint;
  for (auto device = devices.begin(); device != devices.end() && !order.build_options.empty(); ++device) {
    order.device = *device;
    size_t next = 0;
    const auto loss = run_worker(order, patience_seconds, [&](const Message& message) {
      if (!message.signature) return;
      user.signatures[order.build_options.at(next++)] = *message.signature;
      if (!complaint) complaint = message.signature->failure;
    });
    if (loss)
      inventory.problems.push_back(
          without_paths(fmt::format("The worker that built the kernel on {} {}.", device->id, loss->what)));
    for (; loss && next < order.build_options.size(); ++next) {
      user.signatures.insert({order.build_options[next], {.failure = inventory.problems.back()}});
    }
    std::erase_if(order.build_options,
                  [&](const std::string& options) { return !user.signatures[options].failure; });
  }
  if (order.build_options.size() < combination_count) return true;
  if (complaint) throw UsageError(fmt::format("{}: {}", user.path, user.with_own_name(*complaint)));
  return false;
}

RunOptions tune_options(const OptionValues& values) {
  RunOptions options = parse_options(values, {});
  const std::vector<Size>& sizes = options.selection.sizes;
  if (std::any_of(sizes.begin(), sizes.end(),
                  [&](const Size& size) { return size.extent.size() != sizes[0].extent.size(); }))
    throw UsageError("--size mixes dimensions; give sizes of one kind");
  // A kernel that never ends is an everyday mistake, so it is not waited for as long as a driver is.
  if (!values.contains("timeout")) options.sampling.timeout_seconds -= 40;
  return options;
}

// Holds the sizes to what the driver said of the kernel, and finds one if none was given.
void settle_range(UserKernel& user, OptionValues& values, RunOptions& options) {
  std::vector<Size>& sizes = options.selection.sizes;
  if (sizes.empty()) {
    sizes = {{evident_size(user)}};
    values["sizes"] = extent_text(sizes[0].extent);
  }
  user.dimensions = sizes[0].extent.size();
  for (const Size& size : sizes) {
    try {
      require_suitable_range(user, size.extent);
    } catch (const UsageError& misfit) {
      const bool has_commas = user.dimensions == 1 && sizes.size() > 1;
      throw UsageError(misfit.what() +
                       std::string(has_commas ? ". A comma parts sizes, and an x the sides of one" : ""));
    }
  }
  if (const auto warning = check_shape_commas(values, "local", user.dimensions))
    options.warnings.push_back(*warning);
  const std::vector<VectorType> elements = range_elements(user, user.any_signature());
  const auto differs = [&](const VectorType& element) { return element.bytes() != elements[0].bytes(); };
  if (std::any_of(sizes.begin(), sizes.end(), std::mem_fn(&Size::in_bytes)) &&
      std::any_of(elements.begin(), elements.end(), differs)) {
    options.warnings.push_back(
        fmt::format("The arrays' elements differ in size, and --size was taken for those of {} bytes. "
                    "A count of work-items, such as 4M, leaves no doubt.",
                    elements[0].bytes()));
  }
}

void require_same_problem(const RunInfo& earlier, const RunInfo& now, const TuneArguments& tune) {
  const auto refusal = [](const std::string& difference) {
    return UsageError(fmt::format("cannot resume: {}; or start a new run with another --out", difference));
  };
  if (earlier.command != command_of(tune, earlier.options))
    throw refusal(fmt::format("the run began as `{}`; give the same", earlier.command));
  if (earlier.inputs != now.inputs)
    throw refusal("the source or an array has changed since the run began; restore it");
}

}  // namespace

int tune_command(const TuneArguments& tune, SweepArguments arguments) {
  std::vector<std::string> warnings;
  UserKernel user = user_kernel_of(tune, warnings);
  OptionValues values = arguments.options;
  RunOptions options = tune_options(values);
  Sweep sweep(std::move(arguments));
  std::optional<Run> earlier = sweep.earlier_run(true);
  if (earlier) options = tune_options(values = resumed_options(earlier->info.options, values));
  options.warnings.insert(options.warnings.end(), warnings.begin(), warnings.end());

  const ScratchFolder scratch;
  const ScratchFolder links(true);
  user.scratch = scratch.path();
  user.folder_link = links.path() / "source";
  fs::create_directory_symlink(fs::absolute(user.path).parent_path(), user.folder_link);

  Inventory inventory =
      take_inventory(options.sampling.timeout_seconds, options.selection.devices, options.budget_seconds);
  std::vector<DeviceInfo> devices = choose_devices(inventory, options.selection.devices);
  std::erase_if(devices, std::mem_fn(&DeviceInfo::is_host));
  if (devices.empty() && inventory.problems.empty()) {
    throw UsageError("tune needs an OpenCL device, and none was chosen; see clsweep devices" +
                     (inventory.hints.empty() ? "" : "\n" + inventory.hints.front()));
  }
  const double patience =
      std::min(std::max(options.sampling.timeout_seconds, 10.0), options.budget_seconds.value_or(1e9));
  if (!inspect(user, devices, patience, inventory)) devices.clear();
  if (!devices.empty()) settle_range(user, values, options);

  Campaign campaign{.run = sweep.new_run(options, values, devices, command_of(tune, values)),
                    .options = options,
                    .user = user};
  campaign.run.info.users_kernel = true;
  if (!devices.empty()) {
    campaign.workloads = {user_workload(user)};
    campaign.options.selection.workloads = {campaign.workloads[0].name};
    const std::vector<Case> plan =
        make_plan(campaign.options.selection, devices, campaign.workloads, machine::total_memory_bytes());
    for (std::string& warning : rehearse(user, campaign.workloads[0], plan, campaign.run))
      campaign.options.warnings.push_back(std::move(warning));
    if (sweep.measures()) campaign.run.info.inputs = digest_of_inputs(user);
  }
  if (earlier) {
    require_same_setup(*earlier, devices);
    if (sweep.measures()) require_same_problem(earlier->info, campaign.run.info, tune);
    earlier->info.options = values;
    earlier->info.command = campaign.run.info.command;
    campaign.run = std::move(*earlier);
    if (sweep.measures()) recall_answers(campaign);
  }
  return sweep.carry_out(std::move(campaign), inventory);
}

}  // namespace clsweep
