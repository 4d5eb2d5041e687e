// The worker process: the only place where OpenCL is called or anything is measured.
#include <fmt/format.h>

#include "backends/cpu/executor.hpp"
#include "backends/opencl/discovery.hpp"
#include "backends/opencl/executor.hpp"
#include "backends/opencl/inspection.hpp"
#include "cli/commands.hpp"
#include "measure/heat.hpp"
#include "measure/verify.hpp"
#include "model/contents.hpp"
#include "model/errors.hpp"
#include "platform/gpu_hints.hpp"
#include "platform/machine.hpp"
#include "platform/process.hpp"
#include "platform/topology.hpp"
#include "runner/protocol.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

void send(const Message& message) { parent::send(message_line(message)); }

[[noreturn]] void finish(const Message& last) {
  send(last);
  parent::leave();
}

void discover(const Order& order) {
  opencl::discover(
      {.enter =
           [&](const std::string& place) {
             if (contains(order.avoid, place)) return false;
             send({.topic = Topic::entering, .text = place});
             return true;
           },
       .platform =
           [](const std::string& place, const Platform& found) {
             send({.topic = Topic::platform, .text = place, .platform = found});
           },
       .device = [](const DeviceInfo& found) { send({.topic = Topic::device, .device = found}); }});
}

std::unique_ptr<Executor> executor_for(const DeviceInfo& device) {
  return device.is_host() ? make_host_executor(device) : opencl::make_executor(device);
}

// Where the size curve has no bend, a cache as large as any GPU's is assumed.
void measure_cache(Executor& executor, DeviceInfo& device) {
  if (device.cache_source != "driver") return;
  std::optional<uint64_t> measured;
  try {
    measured = executor.measure_cache();
  } catch (const DriverFailure&) {
    measured.reset();  // a device that is short of memory can still run small cases
  }
  device.cache_bytes = measured.value_or(std::max(device.cache_bytes, assumed_gpu_cache_bytes));
  device.cache_source = measured ? "measured" : "assumed";
  send({.topic = Topic::device, .device = device});
}

void measure(Order& order) {
  const Workloads workloads = order.user ? Workloads{user_workload(*order.user)} : built_in_workloads();
  std::unique_ptr<Executor> executor;
  uint64_t first = 0;
  for (const std::vector<Case>& cases : order.heats) {
    const HeatListener listener{
        [&](size_t position) { send({.topic = Topic::working_on, .index = first + position}); },
        [&](size_t position, const Sample& sample) {
          send({.topic = Topic::sample, .index = first + position, .sample = sample});
        },
        [&](size_t position, const Result& result) {
          send({.topic = Topic::result, .index = first + position, .result = result});
        }};
    listener.working_on(0);
    try {
      if (!executor) executor = executor_for(order.device);
      measure_cache(*executor, order.device);
    } catch (const std::exception&) {
      listener.finished(0, result_of_exception({.spec = cases[0]}));
      finish({});
    }
    const Context context{find_workload(workloads, cases[0].workload), order.device, *executor,
                          order.sampling, machine::free_memory_bytes()};
    if (!measure_heat(context, cases, order.samples, listener)) break;
    first += cases.size();
  }
  finish({});
}

void show(const Order& order) {
  const Case& spec = order.heats.at(0).at(0);
  const auto executor = executor_for(order.device);
  const Context context{find_workload(built_in_workloads(), spec.workload), order.device, *executor,
                        order.sampling, machine::free_memory_bytes()};
  Candidate candidate(context, spec, {.local = spec.local}, order.offset);
  candidate.launcher().reset();
  candidate.launch(1);
  const Array& output = *candidate.job().arrays().back();
  const std::vector<std::byte> elements = read_elements(output, candidate.launcher());
  Message message{.topic = Topic::shown, .result = Result{.spec = spec}};
  for (size_t at = 0; at < elements.size(); at += size_of(output.type)) {
    const auto element = std::span(elements).subspan(at, size_of(output.type));
    message.text += (at == 0 ? "" : " ") + (is_poison(element, 0) ? "." : element_text(output.type, element));
  }
  try {
    // With an offset, what lies before the range rightly stays unwritten.
    if (order.offset.empty()) verify_outputs(candidate.job(), candidate.launcher());
  } catch (const WrongOutput& error) {
    message.result->fail(Cause::wrong_output, error.what());
  }
  send(message);
  finish({});
}

}  // namespace

void worker_command() {
  parent::attach();
  const auto line = parent::next_line();
  if (!line) throw UsageError("clsweep starts its workers itself; see clsweep --help");
  Order order = parse_order(*line);
  limit_default_threads();
  try {
    if (order.task == Task::discover) discover(order);
    if (order.task == Task::measure) measure(order);
    if (order.task == Task::show) show(order);
    if (order.task == Task::diagnose) {
      for (const std::string& hint : missing_gpu_hints(order.avoid))
        send({.topic = Topic::hint, .text = hint});
    }
    if (order.task == Task::inspect && order.user) {
      opencl::inspect_kernel(
          order.device, order.user->source(), order.user->kernel, order.build_options,
          [](const Signature& found) { send({.topic = Topic::signature, .signature = found}); });
    }
  } catch (const std::exception& error) {
    finish({.topic = Topic::failure, .text = error.what()});
  }
  finish({});
}

}  // namespace clsweep
