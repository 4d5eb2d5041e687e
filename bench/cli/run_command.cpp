#include <fmt/format.h>

#include "cli/build_info.hpp"
#include "cli/sweep.hpp"
#include "model/errors.hpp"
#include "runner/inventory.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

std::string identity(const DeviceInfo& device) {
  return fmt::format("{} ({}, {} compute units{}, driver {})", device.id, device.name, device.compute_units,
                     device.pci_address ? ", PCI " + *device.pci_address : "", device.driver);
}

// Its cases keep their figures, which are marked as not paired with any others.
constexpr std::string_view also_resumes_version = "1.0.0";

// One file must never mix the figures of two machines, or of programs that cannot be told apart in it.
void require_same_setup(const Run& earlier, const std::vector<DeviceInfo>& present) {
  const auto refusal = [](const std::string& difference) {
    return UsageError(fmt::format("cannot resume: {}; start a new run with another --out", difference));
  };
  if (earlier.info.version != build_info::version && earlier.info.version != also_resumes_version) {
    throw refusal(fmt::format("the run began with clsweep {}, and this is {}", earlier.info.version,
                              build_info::version));
  }
  const auto missing_from = [](const std::vector<DeviceInfo>& others,
                               const std::vector<DeviceInfo>& devices) {
    std::string text;
    for (const DeviceInfo& device : devices) {
      const auto same = [&](const DeviceInfo& other) { return identity(other) == identity(device); };
      if (std::none_of(others.begin(), others.end(), same))
        text += (text.empty() ? "" : " and ") + identity(device);
    }
    return text;
  };
  const std::string gone = missing_from(present, earlier.devices);
  const std::string added = missing_from(earlier.devices, present);
  if (gone.empty() && added.empty()) return;
  throw refusal(fmt::format("the devices differ: the run had {}, and now there is {}",
                            gone.empty() ? "no other" : gone, added.empty() ? "no such device" : added));
}

}  // namespace

int run_command(SweepArguments arguments) {
  const Workloads& workloads = built_in_workloads();
  RunOptions options = parse_options(arguments.options, workloads);
  Sweep sweep(std::move(arguments));
  OptionValues values = sweep.arguments().options;
  std::optional<Run> run = sweep.earlier_run();
  if (run) {
    if (run->info.users_kernel) throw UsageError("cannot resume: that file is from clsweep tune");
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
    run = sweep.new_run(options, devices, "clsweep run" + options_text(values));
  }
  return sweep.carry_out({.run = std::move(*run), .workloads = workloads, .options = options}, inventory);
}

}  // namespace clsweep
