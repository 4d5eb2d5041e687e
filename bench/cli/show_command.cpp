#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/picture.hpp"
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

constexpr uint64_t most_shown = 16 * MiB;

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

std::string grid_text(const std::vector<std::string>& cells, uint64_t row_length) {
  std::string text;
  for (size_t at = 0; at < cells.size(); ++at)
    text += cells[at] + ((at + 1) % row_length == 0 || at + 1 == cells.size() ? "\n" : " ");
  return text;
}

std::string file_contents(const std::string& name, const std::vector<std::string>& cells,
                          uint64_t row_length) {
  if (lower(name).ends_with(".txt")) return grid_text(cells, row_length);
  std::vector<double> values(cells.size());
  std::transform(cells.begin(), cells.end(), values.begin(),
                 [](auto& cell) { return to_double(cell).value_or(0); });
  const PictureFormat format = lower(name).ends_with(".ppm")   ? PictureFormat::ppm
                               : lower(name).ends_with(".pgm") ? PictureFormat::pgm
                                                               : PictureFormat::png;
  return picture_of(values, values.size() % row_length == 0 ? row_length : values.size(), format);
}

}  // namespace

int show_command(const ShowArguments& arguments) {
  const Workload& workload = find_workload(built_in_workloads(), lower(trim(arguments.workload)));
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
  const std::vector<std::string> cells = work_items(view, split(shown.elements, ' '));
  if (to_file) {
    replace_file(*arguments.out, file_contents(*arguments.out, cells, view.row_length));
  } else {
    print_result(grid_text(cells, view.row_length));
  }
  if (shown.failure) throw WrongOutput("the output is wrong. " + *shown.failure->reason);
  return 0;
}

}  // namespace clsweep
