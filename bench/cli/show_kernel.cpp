// `show` for a user's kernel: one launch, set up as `tune` would.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "cli/outputs.hpp"
#include "cli/shown_buffers.hpp"
#include "cli/tune_options.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/terminal.hpp"
#include "runner/user_plan.hpp"
#include "runner/worker_link.hpp"
#include "user_kernel/arguments.hpp"
#include "user_kernel/caveats.hpp"
#include "user_kernel/combinations.hpp"

namespace clsweep {
namespace {

constexpr uint64_t usual_shown_side = 16;

void require_one_combination(const UserKernel& user, const Selection& selection) {
  std::vector<std::string> lists;
  if (selection.sizes.size() > 1) lists.emplace_back("one --size (a shape is written 16x16)");
  if (const auto& local = selection.local;
      local && (local->all || local->shapes.size() + (local->automatic ? 1 : 0) > 1))
    lists.emplace_back("one --local (a shape is written 4x4)");
  for (const Axis& macro : user.macros) {
    if (macro.values.size() > 1)
      lists.push_back(fmt::format("one value of {0}, such as -D {0}={1}", macro.name, macro.values[0]));
  }
  if (!lists.empty())
    throw UsageError(fmt::format("show launches one combination; give {}", fmt::join(lists, ", and ")));
}

// Without --size or an array to tell it, a range that can be read on a screen.
void choose_small_size(const UserKernel& user, RunOptions& options) {
  if (!options.selection.sizes.empty() || !user.array_files().empty()) return;
  const std::vector<uint64_t>& used = user.any_signature().dimensions;
  Extent size(used.empty() ? 1 : used.back() + 1, used.empty() ? usual_shown_side : 1);
  for (const uint64_t dimension : used) size[dimension] = usual_shown_side;
  options.selection.sizes = {{size}};
}

Case case_to_show(const UserKernel& user, const DeviceInfo& device, const Selection& selection) {
  const Setting setting{.device = &device, .size = selection.sizes[0], .local = selection.local};
  const Signature& signature = user.any_signature();
  Params macros;
  for (const Axis& macro : user.macros) macros[macro.name] = macro.values[0];
  std::vector<Extent> locals = local_sizes_for(user, signature, setting);
  locals.resize(1);
  Case spec = case_for(user, signature, setting, macros, locals[0]);
  // Where clsweep must choose the local size, its usual one is too large for most ranges that are shown.
  const bool is_free = (!selection.local || selection.local->automatic) && user.local.empty() &&
                       signature.required_local.empty() && user.global.empty() && !user.pad;
  for (size_t d = 0; is_free && d < spec.local.size(); ++d)
    spec.local[d] = std::gcd(spec.local[d], spec.size[d]);
  return spec;
}

// As for a workload, the size grows by the offset, so that the buffers reach as far as the ids do.
Extent apply_offset(const std::string& text, UserKernel& user, Case& spec) {
  Extent offset = parse_offset(text);
  if (offset.size() > user.dimensions) {
    throw UsageError(fmt::format("the offset '{}' has more dimensions than the range, which has {}", text,
                                 user.dimensions));
  }
  offset.resize(user.dimensions);
  if (!user.global.empty()) return offset;
  for (size_t d = 0; d < offset.size(); ++d) {
    user.global.push_back(std::to_string(spec.size[d]));
    spec.size[d] += offset[d];
  }
  return offset;
}

Job job_to_show(const Workload& workload, const Request& request) {
  try {
    return workload.job(workload, request);
  } catch (const CaseFailure& misfit) {
    throw UsageError(misfit.what());
  }
}

Message launch_in_worker(const Order& order, bool verbose) {
  Message answer;
  const auto keep = [&](const Message& message) { answer = message; };
  if (const auto loss = run_worker(std::span(&order, 1), order.sampling->timeout_seconds, keep, verbose))
    answer.failure = loss->as_result_of(*order.spec);
  return answer;
}

std::string what_was_checked(const UserKernel& user, const std::vector<ShownBuffer>& shown) {
  if (user.expected.empty()) return "The output is not checked: --expect gives the right answer.";
  std::vector<std::string> checked;
  std::vector<std::string> others;
  for (const auto& [name, answer] : user.expected)
    checked.push_back(user.reductions.contains(name) ? "the sum of " + name : name);
  for (const ShownBuffer& buffer : shown) {
    if (!user.expected.contains(buffer.name)) others.push_back(buffer.name);
  }
  return fmt::format("Checked against --expect, and right: {}.", fmt::join(checked, ", ")) +
         (others.empty() ? "" : fmt::format(" Not checked: {}.", fmt::join(others, ", ")));
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) print_note(printable("warning: " + warning));
}

}  // namespace

int show_kernel(const ShowArguments& arguments) {
  const auto user = std::make_shared<UserKernel>(user_kernel_of(arguments.tune));
  OptionValues values = arguments.options;
  RunOptions options = tune_options(values, *user);
  require_one_combination(*user, options.selection);
  const auto out = arguments.out && !is_stdout(*arguments.out) ? arguments.out : std::nullopt;
  if (out) require_grid_file(*out);
  catch_interrupts();
  const KernelFolders folders(*user);

  Inventory inventory = take_inventory(options.sampling.timeout_seconds, options.selection.devices);
  Run run{.devices = opencl_devices("your own kernel", inventory, options.selection)};
  run.devices.resize(std::min<size_t>(run.devices.size(), 1));
  const SignatureSearch signatures{.devices = run.devices,
                                   .patience_seconds = std::max(options.sampling.timeout_seconds, 10.0),
                                   .verbose = arguments.verbose,
                                   .problems = inventory.problems,
                                   .show = [](double /*share*/, const std::string& /*activity*/) {}};
  const bool builds = UserPlanner(*user, options, signatures, false).inspect();
  for (const std::string& problem : inventory.problems) print_note(problem);
  if (!builds) return 1;
  user->name_arguments();
  choose_small_size(*user, options);
  settle_range(*user, values, options);

  const DeviceInfo& device = run.devices[0];
  Case spec = case_to_show(*user, device, options.selection);
  const Extent offset = arguments.offset ? apply_offset(*arguments.offset, *user, spec) : Extent{};
  const Workload workload = user_workload(user);
  const Job job = job_to_show(workload, {spec, device, {.local = spec.local}, options.sampling.seed, offset});
  std::vector<ShownBuffer> buffers = buffers_to_show(*user, job, spec, arguments.buffers);
  print_warnings(options.warnings);
  print_warnings(rehearse(*user, workload, {spec}, run));

  print_note(printable(fmt::format("{} on {} ({})", spec.workload, device.id, device.shown_name())));
  print_note(launch_text(*user, job));
  Order order{.task = Task::show,
              .device = device,
              .sampling = options.sampling,
              .user = *user,
              .spec = spec,
              .offset = offset};
  for (const ShownBuffer& buffer : buffers) order.known.push_back(buffer.name);
  Message answer = launch_in_worker(order, arguments.verbose);
  run.results = {answer.failure.value_or(Result{.spec = spec, .metrics = answer.metrics})};
  add_caveats(*user, workload, run);

  const Result& result = run.results[0];
  if (!answer.written.empty()) {
    take_contents(buffers, std::move(answer.written), arguments.buffers.empty());
    try {
      put_out(buffers, out);
    } catch (const UsageError& unfit) {
      if (result.ok()) throw;
      print_note(fmt::format("clsweep: {}", unfit.what()));
    }
  }
  print_warnings(run.info.warnings);
  if (!result.ok()) {
    const bool is_wrong = result.status == Status::wrong && result.reason != nothing_changed;
    throw std::runtime_error((is_wrong ? "the output is wrong. " : "") + *result.reason);
  }
  print_note(what_was_checked(*user, buffers));
  return 0;
}

}  // namespace clsweep
