// The commands that only look something up.
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/listings.hpp"
#include "cli/summary_text.hpp"
#include "model/errors.hpp"
#include "model/quantities.hpp"
#include "model/text.hpp"
#include "platform/process.hpp"
#include "platform/terminal.hpp"
#include "runner/inventory.hpp"
#include "runner/options.hpp"
#include "store/result_file.hpp"
#include "workloads/common/kernel_source.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

// How to build and launch the winner of the largest tuned case that the selection names.
std::string winner_comment(const Run& run, const Workload& workload, const Selection& selection) {
  for (const DeviceInfo& device : select_devices(run.devices, selection.devices)) {
    const Result* winner = nullptr;
    for (const Result& result : run.results) {
      const Case& spec = result.spec;
      if (!result.ok() || !result.form || !result.form->kernel || spec.device != device.id ||
          spec.workload != workload.name)
        continue;
      if (!selection.types.empty() && !contains(selection.types, spec.type)) continue;
      if (winner == nullptr || count_of(spec.size) > count_of(winner->spec.size)) winner = &result;
    }
    if (winner == nullptr) continue;
    std::string comment;
    for (const std::string& line :
         {fmt::format("{} on {}.", winner->spec.name, device.shown_name()),
          "build options: " + winner->form->build_options.value_or(""),
          "kernel: " + winner->form->kernel.value_or(""), "global size: " + extent_text(winner->form->global),
          "local size: " + extent_text(winner->spec.local)}) {
      comment += "// " + printable(line) + "\n";
    }
    if (const auto& target = winner->form->ptx_target) {
      comment += fmt::format(
          "// As built, it computes nothing. In the program's binary, which is PTX, set `.target {}` and\n"
          "// delete each `//>`. Then load that with clCreateProgramWithBinary.\n",
          printable(*target));
    }
    return comment + "\n";
  }
  throw UsageError(fmt::format(
      "the file has no such tuned OpenCL case; measure one with clsweep run --workloads {} --variants tuned",
      workload.name));
}

}  // namespace

int devices_command(bool json, const std::optional<std::string>& timeout) {
  catch_interrupts();
  Inventory inventory = take_inventory(timeout ? parse_seconds("timeout", *timeout) : 30);
  add_gpu_hints(inventory);
  print_result(json ? devices_json(inventory) : devices_text(inventory));
  return inventory.problems.empty() ? 0 : 1;
}

int list_command(bool json) {
  print_result(json ? workloads_json(built_in_workloads()) : workloads_text(built_in_workloads()));
  return 0;
}

int source_command(const SourceArguments& arguments) {
  const Workload& workload = find_workload(built_in_workloads(), lower(trim(arguments.workload)));
  const Selection selection = parse_options(arguments.options, built_in_workloads()).selection;
  const std::string source = kernel_source(workload);
  print_result(
      (arguments.from ? winner_comment(read_result_file(*arguments.from), workload, selection) : "") +
      source);
  return 0;
}

int advise_command(const std::vector<std::string>& files, const std::optional<std::string>& fraction,
                   bool json) {
  const std::optional<double> share = fraction ? to_share(*fraction) : std::nullopt;
  if (fraction && !(share && *share >= 0 && *share <= 1)) {
    throw UsageError(
        fmt::format("--fraction takes a share from 0 to 1, such as 0.8 or 80%, not '{}'", *fraction));
  }
  std::vector<Run> runs(files.size());
  std::transform(files.begin(), files.end(), runs.begin(), read_result_file);
  std::vector<std::string> stems(files.size());
  std::transform(files.begin(), files.end(), stems.begin(),
                 [](auto& file) { return std::filesystem::path(file).stem().string(); });
  const Advice advice = advise(runs, share, stems);
  print_result(json ? advice_json(advice) : advice_text(advice));
  return 0;
}

}  // namespace clsweep
