#include <fmt/format.h>

#include <set>

#include "cli/sweep.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/machine.hpp"
#include "runner/inventory.hpp"
#include "runner/plan.hpp"
#include "runner/worker_link.hpp"
#include "search/space.hpp"
#include "user_kernel/binding.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

std::pair<std::string, std::string> assignment(std::string_view option, const std::string& item) {
  const size_t equals = item.find('=');
  const std::string name = trim(item.substr(0, equals));
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (equals == std::string::npos || name.empty() || !std::all_of(name.begin(), name.end(), in_name)) {
    throw UsageError(fmt::format("--{} takes NAME=VALUE, not '{}'", option, item));
  }
  return {name, trim(item.substr(equals + 1))};
}

Assignments assignments(std::string_view option, const std::vector<std::string>& items) {
  Assignments all;
  for (const std::string& item : items) {
    if (!all.insert(assignment(option, item)).second)
      throw UsageError(fmt::format("--{} {}: that name is given twice", option, item));
  }
  return all;
}

std::vector<Axis> macros_of(const std::vector<std::string>& items) {
  std::vector<Axis> macros;
  uint64_t count = 1;
  for (const auto& [name, list] : assignments("define", items)) {
    macros.push_back({name, split(list), true});
    for (const std::string& value : macros.back().values) {
      if (value.empty() || value.find_first_of(" \t\"'") != std::string::npos || printable(value) != value) {
        throw UsageError(
            fmt::format("--define {}={}: each value must be one word, without quotes", name, list));
      }
    }
    if (name == "cold" || name == "threads")
      throw UsageError(fmt::format("--define {}: clsweep uses that name; rename the macro", name));
    count *= macros.back().values.size();
    if (count > max_macro_combinations) {
      throw UsageError(fmt::format("--define makes more than {} combinations; sweep fewer values",
                                   max_macro_combinations));
    }
  }
  return macros;
}

UserKernel user_kernel_of(const TuneArguments& tune) {
  const auto number = [&](const char* name) -> std::optional<double> {
    if (!tune.values.contains(name)) return std::nullopt;
    const auto value = to_double(trim(tune.values.at(name)));
    if (value && *value >= 0 && *value <= 1e9) return value;
    throw UsageError(fmt::format("--{} takes a number from 0 to 1e9, not '{}'", name, tune.values.at(name)));
  };
  const auto text = [&](const char* name) { return tune.values.contains(name) ? tune.values.at(name) : ""; };
  UserKernel user{.path = tune.path,
                  .kernel = text("kernel"),
                  .arguments = assignments("arg", tune.arguments),
                  .lengths = assignments("length", tune.lengths),
                  .expected = assignments("expect", tune.expected),
                  .reductions = assignments("reduce", tune.reductions),
                  .macros = macros_of(tune.macros),
                  .build_options = text("build-options"),
                  .pad = tune.values.contains("pad"),
                  .rtol = number("rtol"),
                  .atol = number("atol"),
                  .bytes_per_element = number("bytes").value_or(0),
                  .ops_per_element = number("ops").value_or(0)};
  for (const auto& [name, how] : user.reductions) {
    if (lower(how) != "sum")
      throw UsageError(fmt::format("--reduce {0}={1}: the one reduction is --reduce {0}=sum", name, how));
  }
  static_cast<void>(user.source());
  return user;
}

std::vector<std::string> array_files(const UserKernel& user, bool with_reduced) {
  std::vector<std::string> files;
  for (const Assignments* given : {&user.arguments, &user.expected}) {
    for (const auto& [name, value] : *given) {
      if (lower(value).ends_with(".npy") && (with_reduced || !user.reductions.contains(name)))
        files.push_back(value);
    }
  }
  return files;
}

// A wrong guess would give wrong rates, so only an evident size is taken.
std::string evident_size(const UserKernel& user) {
  std::set<Extent> shapes;
  for (const std::string& file : array_files(user, false)) shapes.insert(NpyFiles().at(file).shape);
  const Extent size = shapes.empty() ? Extent{MiB} : *shapes.begin();
  if (shapes.size() > 1 || size.size() != 1 || user.source().find("_id(1)") != std::string::npos) {
    throw UsageError(
        "the range is not evident from the kernel and its files; give --size, such as 4M or 1024x768");
  }
  return extent_text(size);
}

void protect_inputs(const UserKernel& user, const SweepArguments& arguments) {
  std::vector<std::string> inputs = array_files(user, true);
  inputs.push_back(user.path);
  for (const std::string& input : inputs) {
    for (const auto& out : {arguments.out, arguments.benchmark.out}) {
      if (std::error_code absent; out && fs::equivalent(input, *out, absent)) {
        throw UsageError(fmt::format("the results would overwrite the input '{}'; name another file", input));
      }
    }
  }
}

// Files are named without their folders: the command is published with the results.
std::string command_of(const TuneArguments& tune, const OptionValues& options) {
  std::string command = "clsweep tune " + shell_quote(fs::path(tune.path).filename().string());
  for (const auto& [option, items] : {std::pair{"arg", &tune.arguments},
                                      {"length", &tune.lengths},
                                      {"expect", &tune.expected},
                                      {"reduce", &tune.reductions},
                                      {"define", &tune.macros}}) {
    for (const std::string& item : *items) {
      const auto [name, value] = assignment(option, item);
      const bool is_file = lower(value).ends_with(".npy");
      command +=
          options_text({{option, name + "=" + (is_file ? fs::path(value).filename().string() : value)}});
    }
  }
  OptionValues values = tune.values;
  for (auto& [name, value] : values) value = without_paths(value);
  return command + options_text(values) + options_text(options);
}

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

// Describes each job once, so that arguments that do not fit are found before anything is measured.
// Returns warnings.
std::vector<std::string> rehearse(const Campaign& campaign, const UserKernel& user) {
  const Workload& workload = campaign.workloads[0];
  std::set<std::string> warnings;
  for (const Case& spec : make_plan(campaign.options.selection, campaign.run.devices, campaign.workloads,
                                    machine::total_memory_bytes())) {
    try {
      const Job job = workload.job(workload, {spec, campaign.run.device(spec.device), {.local = spec.local}});
      for (const Array* array : job.arrays()) {
        if (array->access != Access::read || array->length >= count_of(spec.size) ||
            user.lengths.contains(array->name))
          continue;
        warnings.insert(
            fmt::format("{0} is shorter than the range, and a read past its end would go unnoticed. If that "
                        "is meant, say so with --length {0}.",
                        array->name));
      }
    } catch (const CaseFailure&) {
      continue;  // the worker reports it as the case's status
    }
  }
  return {warnings.begin(), warnings.end()};
}

}  // namespace

int tune_command(const TuneArguments& tune, SweepArguments arguments) {
  UserKernel user = user_kernel_of(tune);
  if (!arguments.options.contains("sizes")) arguments.options["sizes"] = evident_size(user);
  protect_inputs(user, arguments);
  RunOptions options = parse_options(arguments.options, {});
  user.dimensions = options.selection.sizes[0].extent.size();
  for (const Size& size : options.selection.sizes) {
    if (size.extent.size() != user.dimensions)
      throw UsageError("--size mixes dimensions; give sizes of one kind");
  }
  // A kernel that never ends is an everyday mistake, so it is not waited for as long as a driver is.
  if (!arguments.options.contains("timeout")) options.sampling.timeout_seconds -= 40;

  Sweep sweep(std::move(arguments));
  const ScratchFolder scratch;
  user.scratch = scratch.path();
  fs::create_directory_symlink(fs::absolute(user.path).parent_path(), scratch.path() / "source");

  Inventory inventory =
      take_inventory(options.sampling.timeout_seconds, options.selection.devices, options.budget_seconds);
  std::vector<DeviceInfo> devices = choose_devices(inventory, options.selection.devices);
  std::erase_if(devices, std::mem_fn(&DeviceInfo::is_host));
  if (devices.empty() && inventory.problems.empty())
    throw UsageError("tune needs an OpenCL device, and none was chosen; see clsweep devices");
  const double patience =
      std::min(std::max(options.sampling.timeout_seconds, 10.0), options.budget_seconds.value_or(1e9));
  if (!inspect(user, devices, patience, inventory)) devices.clear();

  Campaign campaign{.run = sweep.new_run(options, devices, command_of(tune, sweep.arguments().options)),
                    .options = options,
                    .user = user};
  campaign.run.info.users_kernel = true;
  if (!devices.empty()) {
    campaign.workloads = {user_workload(user)};
    campaign.options.selection.workloads = {campaign.workloads[0].name};
    campaign.run.info.warnings = rehearse(campaign, user);
  }
  return sweep.carry_out(std::move(campaign), inventory);
}

}  // namespace clsweep
