#include "runner/user_orders.hpp"

#include <fmt/format.h>

#include <random>

#include "platform/files.hpp"
#include "search/elimination.hpp"

namespace clsweep {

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
    std::filesystem::rename(own, path);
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
