#include "runner/user_orders.hpp"

#include <fmt/format.h>

#include <random>

#include "measure/verify.hpp"
#include "platform/files.hpp"
#include "platform/machine.hpp"
#include "search/elimination.hpp"
#include "user_kernel/arguments.hpp"

namespace clsweep {
namespace {

// With one launch there is no other answer to agree with, and NaNs are among what a user wants to see.
void keep_expected_checks(const UserKernel& user, Job& job) {
  for (size_t k = 0; k < job.arguments.size(); ++k) {
    auto* array = std::get_if<Array>(&job.arguments[k]);
    if (array == nullptr) continue;
    poison_if_only_written(user, user.any_signature().parameters[k], *array);
    if (!user.expected.contains(array->name)) array->judge = [](std::span<const std::byte> /*contents*/) {};
  }
  // It would take the expected buffers for all there are.
  job.conclude = [conclude = job.conclude] {
    try {
      return conclude();
    } catch (const WrongOutput&) {
      return Findings{};
    }
  };
}

}  // namespace

Signature inspect_for(const Order& order, Executor& executor) {
  const UserKernel& user = *order.user;
  // Explaining a typedef takes longer than a whole trial, so the workers share their answers.
  const auto recall = [&](const Parameter& declared, const std::string& options,
                          const std::function<Parameter()>& resolve) {
    const size_t key = std::hash<std::string>()(
        fmt::format("{} {} {}", order.device->id, parameter_text(declared), options));
    const std::string path = fmt::format("{}/type-{:x}", user.scratch, key);
    if (std::filesystem::exists(path)) return parse_parameter(read_file(path, GiB));
    Parameter parameter = resolve();
    // Under a name of its own, since another worker may be writing the same.
    const std::string own = fmt::format("{}-{:x}", path, std::random_device()());
    replace_file(own, parameter_text(parameter));
    move_file(own, path);
    return parameter;
  };
  executor.trim_programs();
  return executor.inspect({user.source(), user.kernel, order.build_options, order.with_dimensions, recall});
}

void launch_without_guards(const Order& order, Executor& executor) {
  const Workload workload = user_workload(std::make_shared<UserKernel>(*order.user));
  Job job = workload.job(workload,
                         {*order.spec, *order.device, {.local = order.spec->local}, order.sampling->seed});
  for (Argument& argument : job.arguments) {
    auto* array = std::get_if<Array>(&argument);
    if (array == nullptr) continue;
    array->front_guard_bytes = array->back_guard_bytes = 0;
    array->rewound = false;
  }
  const auto workspace = executor.new_workspace();
  workspace->prepare(job)->launch(1);
}

Message launch_to_show(const Order& order, Executor& executor) {
  const UserKernel& user = *order.user;
  const Case& spec = *order.spec;
  const Workload workload = user_workload(std::make_shared<UserKernel>(user));
  Message answer;
  try {
    Job job = workload.job(workload,
                           {spec, *order.device, {.local = spec.local}, order.sampling->seed, order.offset});
    keep_expected_checks(user, job);
    require_fit(job, *order.device, machine::free_memory_bytes());
    const auto workspace = executor.new_workspace();
    const auto launcher = workspace->prepare(job);
    launcher->reset();
    launcher->launch(1);
    bool changed = false;
    for (size_t k = 0; k < job.arguments.size(); ++k) {
      const auto* array = std::get_if<Array>(&job.arguments[k]);
      if (array == nullptr || !array->is_output()) continue;
      const std::vector<std::byte> contents = read_elements(*array, *launcher);
      changed |= contents != contents_before(*array);
      if (contains(order.known, array->name))
        answer.written.push_back(written_to(user, user.any_signature().parameters[k], *array, contents));
    }
    answer.metrics = verify_outputs(job, *launcher).metrics;
    if (!changed) throw WrongOutput(std::string(nothing_changed));
  } catch (const std::exception&) {
    answer.failure = result_of_exception({.spec = spec});
  }
  return answer;
}

Message TrialBench::work_on(const Order& order) {
  if (!fixture_) fixture_.emplace(context_, *order.spec);
  user_.signatures = {{user_.options_for(order.spec->params), *order.signature}};
  Message answer;
  try {
    if (order.task == Task::warm) return fixture_->launch_first(), answer;
    answer = screen(order.lead);
  } catch (const UsageError& misfit) {
    answer.failure =
        failed(*order.spec, Cause::unsupported, fmt::format("With these macros {}.", misfit.what()));
  } catch (const std::exception&) {
    answer.failure = result_of_exception(fixture_->result());
  }
  fixture_.reset();
  return answer;
}

Message TrialBench::screen(std::optional<double> lead) {
  const auto are_enough = [&](const std::vector<Timing>& samples) {
    std::vector<double> times;
    double spent_seconds = 0;
    for (const Timing& sample : samples) {
      times.push_back(sample.impossible_event ? sample.wall() : sample.event());
      spent_seconds += sample.total_wall;
    }
    return is_screened(times, spent_seconds, lead);
  };
  Screening found = fixture_->screen(are_enough);
  // Beside the compilers, a true clock can fail the probe once.
  if (!probe_agrees_ && probes_left_-- > 0) probe_agrees_ = context_.executor.event_clock_holds();
  found.check.probe_agrees = probe_agrees_;
  return {.block = found.block, .check = found.check};
}

}  // namespace clsweep
