#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/grid.hpp"
#include "cli/outputs.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "platform/terminal.hpp"
#include "runner/inventory.hpp"
#include "runner/options.hpp"
#include "runner/worker_link.hpp"
#include "search/candidates.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

// What to launch, and how to lay it out. A 1D workload given a 2D size is printed in rows all the same.
struct View {
  Case spec;      // its size includes the offset
  Extent offset;  // in the workload's dimensions; empty if there is none
  uint64_t row_length = 0;
};

View view_of(const Workload& workload, const Selection& selection, const std::optional<std::string>& offset) {
  const auto& local = selection.local;
  if (selection.sizes.size() > 1 || selection.types.size() > 1 ||
      (local && (local->all || local->shapes.size() > 1))) {
    throw UsageError("show takes one size, one local size and one type; a shape is written 16x16");
  }
  View view{.spec = {.workload = workload.name,
                     .type = selection.types.empty() ? workload.types[0] : selection.types[0]}};
  Case& spec = view.spec;
  if (!contains(workload.types, spec.type)) {
    throw UsageError(fmt::format("{} has no type {}; see clsweep list", workload.name, name_of(spec.type)));
  }
  const Extent asked =
      selection.sizes.empty() ? Extent(workload.dimensions, 16) : selection.sizes[0].elements(spec.type);
  spec.size = workload.accesses == 0 ? Extent{1} : reshaped(asked, workload.dimensions);
  spec.params = combinations(workload.axes)[0];
  if (local && !local->shapes.empty()) spec.local = reshaped(local->shapes[0], workload.dimensions);
  view.row_length = workload.dimensions == 1 ? asked[0] : spec.size[0];
  if (offset) {
    Extent given = parse_offset(*offset);
    if (given.size() > 2)
      throw UsageError(fmt::format("the offset '{}' has more than two dimensions", *offset));
    given.resize(2);
    if (given[0] + given[1] > 0)
      view.offset = workload.dimensions == 1 ? Extent{given[0] + given[1] * asked[0]} : given;
    for (size_t d = 0; d < view.offset.size(); ++d) spec.size[d] += view.offset[d];
  }
  if (!view.offset.empty() && workload.groups != Groups::any && workload.groups != Groups::always) {
    throw UsageError(fmt::format("{} does not write one element for each work-item, so it takes no offset",
                                 workload.name));
  }
  if (spec.size[0] > most_shown || spec.size.back() > most_shown || count_of(spec.size) > most_shown) {
    throw UsageError(
        fmt::format("the size {} with its offset is more than 16M elements, the most that show prints",
                    extent_text(asked)));
  }
  return view;
}

// Drops what lies before the offset, which no work-item wrote.
std::vector<std::string> work_items(const View& view, std::vector<std::string> elements) {
  if (view.offset.empty()) return elements;
  std::vector<std::string> kept;
  const uint64_t width = view.spec.size[0];
  for (uint64_t at = 0; at < elements.size(); ++at) {
    const bool in_range =
        at % width >= view.offset[0] && (view.offset.size() == 1 || at / width >= view.offset[1]);
    if (in_range) kept.push_back(std::move(elements[at]));
  }
  return kept;
}

void refuse_options(const std::vector<std::string>& given, std::string_view why) {
  if (!given.empty()) throw UsageError(fmt::format("{}; leave out {}", why, fmt::join(given, ", ")));
}

// A workload's name stands for the workload, whatever files there are.
bool names_a_file(const ShowArguments& arguments) {
  const std::string& name = arguments.tune.path;
  const auto is_named = [&](const Workload& workload) { return workload.name == lower(trim(name)); };
  if (std::any_of(built_in_workloads().begin(), built_in_workloads().end(), is_named)) return false;
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(name, unreadable) &&
      std::filesystem::exists(name + ".cl", unreadable))
    throw UsageError(fmt::format("there is no workload or file '{0}'; did you mean {0}.cl?", name));
  return name.find_first_of("./") != std::string::npos ||
         std::filesystem::is_regular_file(name, unreadable) || !arguments.for_kernel.empty();
}

// Those of tune's options that ask for an output are refused. The others only shape a measurement.
void require_options_for_kernel(const ShowArguments& arguments) {
  if (lower(arguments.tune.path).ends_with(".json")) {
    throw UsageError(
        "show takes OpenCL C source, not JSON; for a result file use clsweep table, and for a problem in the "
        "T1 format name its .cl file, with --arg and -D");
  }
  if (arguments.options.contains("types"))
    refuse_options({"--types"}, "your own kernel has the types that its source declares");
  std::vector<std::string> outputs = arguments.for_tune;
  std::erase_if(outputs, [](const std::string& name) {
    return !contains(std::array{"--save", "--t4", "--replay", "--json", "--dry-run", "--resume"}, name);
  });
  refuse_options(outputs, "show launches the kernel once, and neither searches nor keeps results");
  if (!arguments.for_tune.empty())
    print_note(fmt::format("Ignored, since show times nothing: {}.", fmt::join(arguments.for_tune, ", ")));
}

int show_workload(const ShowArguments& arguments) {
  const Workload& workload = find_workload(built_in_workloads(), lower(trim(arguments.tune.path)));
  refuse_options(arguments.for_kernel, workload.name + " is a built-in workload, not a .cl file of your own");
  refuse_options(arguments.for_tune, "show launches a workload once, and times nothing");
  if (!workload.has_plain_form) {
    throw UsageError(fmt::format(
        "show runs a workload's plain form, and {0} has none; `clsweep source {0}` prints its kernels",
        workload.name));
  }
  const RunOptions options = parse_options(arguments.options, built_in_workloads());
  View view = view_of(workload, options.selection, arguments.offset);
  const bool to_file = arguments.out && !is_stdout(*arguments.out);
  if (to_file) require_replaceable(*arguments.out, Output::picture_or_grid);
  catch_interrupts();
  const Inventory inventory = take_inventory(options.sampling.timeout_seconds, options.selection.devices);
  const std::vector<DeviceInfo> devices = choose_devices(inventory, options.selection.devices);
  for (const std::string& problem : inventory.problems) print_note(problem);
  if (devices.empty()) return 1;
  const DeviceInfo& device = devices.front();
  if (!workload.runs_on(device, view.spec.params)) {
    throw UsageError(fmt::format("{} does not run on {}; choose an OpenCL device", workload.name, device.id));
  }
  if (!workload.has_work_groups(device)) view.spec.local.clear();
  if (view.spec.local.empty() && workload.needs_shape(device))
    view.spec.local = default_shape(device, workload.dimensions);

  Message shown;
  const Order order{.task = Task::show,
                    .device = device,
                    .sampling = options.sampling,
                    .spec = view.spec,
                    .offset = view.offset};
  if (const auto loss = run_worker(order, options.sampling.timeout_seconds,
                                   [&](const Message& message) { shown = message; })) {
    throw std::runtime_error(fmt::format("the worker on {} {}", device.id, loss->what));
  }
  print_note(fmt::format("{} on {} ({})", workload.name, device.id, device.shown_name()));
  const CellGrid grid{work_items(view, split(shown.elements, ' ')), view.row_length};
  if (to_file) {
    replace_file(*arguments.out, grid_file(*arguments.out, grid, Black::greatest));
  } else {
    print_result(grid_text(grid));
  }
  if (shown.failure) throw WrongOutput("the output is wrong. " + *shown.failure->reason);
  return 0;
}

}  // namespace

int show_command(const ShowArguments& arguments) {
  if (!names_a_file(arguments)) return show_workload(arguments);
  require_options_for_kernel(arguments);
  return show_kernel(arguments);
}

}  // namespace clsweep
