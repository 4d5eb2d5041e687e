#include "runner/worker.hpp"

#include "backends/cpu/executor.hpp"
#include "backends/opencl/discovery.hpp"
#include "backends/opencl/executor.hpp"
#include "measure/fixture.hpp"
#include "measure/memory_test.hpp"
#include "measure/soak.hpp"
#include "measure/verify.hpp"
#include "model/contents.hpp"
#include "platform/gpu_hints.hpp"
#include "platform/machine.hpp"
#include "platform/parent.hpp"
#include "platform/topology.hpp"
#include "runner/protocol.hpp"
#include "runner/user_orders.hpp"
#include "search/forms.hpp"
#include "sensors/sensors.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

void send(const Message& message) { parent::send(message_line(message)); }

void list_devices(const Order& order) {
  opencl::discover({.enter =
                        [&](const std::string& place) {
                          if (contains(order.known, place)) return false;
                          send({.place = place});
                          return true;
                        },
                    .platform = [](const std::string& place,
                                   const Platform& found) { send({.place = place, .platform = found}); },
                    .device = [](const DeviceInfo& found) { send({.device = found}); }});
}

// None for an unusable device, which may not even open.
std::unique_ptr<Executor> executor_for(const DeviceInfo& device) {
  if (device.unusable) return nullptr;
  return device.is_host() ? make_host_executor(device) : opencl::make_executor(device);
}

// An open device, with the cases that are prepared on it.
class OpenDevice {
 public:
  explicit OpenDevice(const Order& order)
      : device_(*order.device),
        sampling_(*order.sampling),
        user_(order.user ? std::make_shared<UserKernel>(*order.user) : nullptr),
        workloads_(user_ ? Workloads{user_workload(user_)} : built_in_workloads()),
        executor_(executor_for(device_)) {}

  // Where the size curve has no bend, a large cache is assumed.
  std::optional<DeviceInfo> measure_cache() {
    if (device_.cache_source != "driver" || device_.unusable) return std::nullopt;
    std::optional<uint64_t> measured;
    try {
      measured = executor_->measure_cache();
    } catch (const DriverFailure&) {
      measured.reset();  // a device that is short of memory can still run small cases
    }
    device_.cache_bytes = measured.value_or(std::max(device_.cache_bytes, device_.planned_cache_bytes()));
    device_.cache_source = measured ? "measured" : "assumed";
    return device_;
  }

  Message work_on_case(const Order& order) {
    if (device_.unusable) return {.failure = failed(*order.spec, Cause::unsupported, *device_.unusable)};
    if (order.task == Task::prepare && !sides_.contains(order.side)) {
      sides_.emplace(order.side, std::make_unique<Side>(context_for(*order.spec)));
    }
    Side& side = *sides_.at(order.side);
    if (order.task == Task::prepare) side.fixtures.try_emplace(order.number, side.context, *order.spec);
    Fixture& fixture = side.fixtures.at(order.number);
    try {
      if (order.task == Task::sample) return {.block = fixture.sample(order.samples)};
      if (order.task == Task::check) return {.check = check(side, fixture)};
      return {.preparation =
                  fixture.prepare(order.choice ? *order.choice : choose(side.context, *order.spec))};
    } catch (const std::exception&) {
      return {.failure = result_of_exception(fixture.result())};
    }
  }

  Message work_on_trial(const Order& order) {
    if (device_.unusable) return {.failure = failed(*order.spec, Cause::unsupported, *device_.unusable)};
    if (!trials_) trials_.emplace(context_for(*order.spec), *user_);
    return trials_->work_on(order);
  }

  Signature inspect(const Order& order) {
    // The probes are built now too, so that no compiler is needed while the other workers stand still.
    if (!std::exchange(has_probes_, true)) executor_->overhead({});
    return inspect_for(order, *executor_);
  }

  MemoryTest work_on_memory(const Order& order) {
    if (device_.unusable) return {.mishap = Mishap{Cause::unsupported, *device_.unusable}};
    const uint64_t free_bytes =
        device_.uses_host_memory()
            ? machine::free_memory_bytes()
            : order.sensors.value_or(SensorState{}).free_memory_bytes.value_or(device_.memory_bytes);
    return test_memory(device_, *executor_, free_bytes, order.share, sampling_.seed,
                       [](const MemoryTest& so_far) { send({.memory = so_far}); });
  }

  Soak work_on_soak(const Order& order) {
    const auto form_for = [&](const Context& context) {
      return (order.choice ? *order.choice : choose(context, *order.spec)).form;
    };
    return soaker_.attempt([&] {
      if (device_.unusable) throw Unsupported(*device_.unusable);
      if (order.task == Task::add_load) soaker_.add(context_for(*order.spec), *order.spec, form_for);
      if (order.task == Task::burst || order.renews_burst) soaker_.measure_burst(device_);
      if (order.task == Task::soak)
        soaker_.run(device_, order.seconds, order.point_seconds,
                    [](const Soak& news) { send({.soak = news}); });
    });
  }

  [[nodiscard]] bool has_meter() const { return can_be_metered(device_); }

  Message meter(const Case& spec, const Form& form) {
    try {
      const Context context = context_for(spec);
      Candidate candidate(context, spec, form);
      return {.stretch = run_stretch(candidate, [device = device_] { return sensor_source(device); })};
    } catch (const std::exception&) {
      return {.failure = result_of_exception({.spec = spec})};
    }
  }

  void release(uint64_t side) { sides_.erase(side); }

  Message show(const Case& spec, const Extent& offset) {
    if (device_.unusable) throw Unsupported(*device_.unusable);
    const Context context = context_for(spec);
    Candidate candidate(context, spec, {.local = spec.local}, offset);
    candidate.launcher().reset();
    candidate.launch(1);

    const Array& output = *candidate.job().arrays().back();
    const std::vector<std::byte> elements = read_elements(output, candidate.launcher());
    Message message;
    for (size_t at = 0; at < elements.size(); at += size_of(output.type)) {
      const auto element = std::span(elements).subspan(at, size_of(output.type));
      message.elements +=
          (at == 0 ? "" : " ") + (is_poison(element, 0) ? "." : element_text(output.type, element));
    }
    try {
      // With an offset, what lies before the range rightly stays unwritten.
      if (offset.empty()) verify_outputs(candidate.job(), candidate.launcher());
    } catch (const WrongOutput&) {
      message.failure = result_of_exception({.spec = spec});
    }
    return message;
  }

 private:
  struct Side {
    explicit Side(Context made) : context(std::move(made)) {}
    Context context;
    std::map<uint64_t, Fixture> fixtures;
    std::optional<bool> probe_agrees;
  };

  Context context_for(const Case& spec) {
    return {find_workload(workloads_, spec.workload), device_, *executor_, sampling_,
            machine::free_memory_bytes()};
  }

  static Choice choose(const Context& context, const Case& spec) {
    return spec.variant == Variant::tuned ? search_forms(context, spec)
                                          : Choice{.form = {.local = spec.local}};
  }

  FinalCheck check(Side& side, Fixture& fixture) {
    FinalCheck found = fixture.check();
    if (found.result.timer == Timer::event && !side.probe_agrees)
      side.probe_agrees = executor_->event_clock_holds();
    found.probe_agrees = side.probe_agrees.value_or(false);
    return found;
  }

  DeviceInfo device_;
  Sampling sampling_;
  std::shared_ptr<UserKernel> user_;
  Workloads workloads_;
  std::unique_ptr<Executor> executor_;
  std::map<uint64_t, std::unique_ptr<Side>> sides_;
  std::optional<TrialBench> trials_;
  Soaker soaker_;
  bool has_probes_ = false;
};

// Oclgrind's device is the only one that its programs see.
void launch_for_audit(const Order& order) {
  std::optional<DeviceInfo> simulated;
  opencl::discover({.enter = [](const std::string& /*place*/) { return true; },
                    .platform = [](const std::string& /*place*/, const Platform& /*found*/) {},
                    .device = [&](const DeviceInfo& found) { simulated = found; }});
  if (!simulated || simulated->name.find("Oclgrind") == std::string::npos)
    throw std::runtime_error("the simulator did not take the driver's place");
  // Its buffers are then filled in place. A staging buffer would be watched for races too, at 50 times its
  // size.
  simulated->unified_memory = true;
  launch_without_guards(order, *opencl::make_executor(*simulated));
}

// What a worker keeps from one order to the next.
struct Kept {
  std::optional<OpenDevice> open;
  std::unique_ptr<Executor> compiler;  // for inspections, where no device was opened
};

// Returns the last message of the answer.
Message carry_out(const Order& order, Kept& kept) {
  auto& [open, compiler] = kept;
  switch (order.task) {
    case Task::discover:
      list_devices(order);
      return {};
    case Task::diagnose:
      return {.hints = missing_gpu_hints(order.known)};
    case Task::inspect:
      if (order.device->unusable) return {.signature = Signature{.failure = order.device->unusable}};
      if (open) return {.signature = open->inspect(order)};
      if (!compiler) compiler = executor_for(*order.device);
      return {.signature = inspect_for(order, *compiler)};
    case Task::audit:
      launch_for_audit(order);
      return {};
    case Task::warm:
    case Task::screen:
      return open->work_on_trial(order);
    case Task::sense:
      return {.sensors = sensor_state(*order.device)};
    case Task::test_memory:
      return {.memory = open->work_on_memory(order)};
    case Task::add_load:
    case Task::burst:
    case Task::soak:
      return {.soak = open->work_on_soak(order)};
    case Task::build:
      opencl::build_programs(*order.device, order.programs);
      return {};
    case Task::show:
      if (order.user) return launch_to_show(order, *opencl::make_executor(*order.device));
      return open.emplace(order).show(*order.spec, order.offset);
    case Task::open:
      return {.device = open.emplace(order).measure_cache()};
    case Task::find_meter:
      return {.has_meter = open->has_meter()};
    case Task::meter:
      return open->meter(*order.spec, order.choice->form);
    case Task::release:
      open->release(order.side);
      return {};
    default:
      return open->work_on_case(order);
  }
}

}  // namespace

void serve_orders() {
  parent::attach();
  std::optional<std::string> line = parent::next_line();
  if (!line) throw UsageError("clsweep starts its workers itself; see clsweep --help");
  limit_default_threads();
  Kept kept;
  for (; line; line = parent::next_line()) {
    const Stopwatch watch;
    Message message;
    try {
      message = carry_out(parse_order(*line), kept);
    } catch (const std::exception& error) {
      message.error = error.what();
    }
    message.last = true;
    message.seconds = watch.seconds();
    send(message);
  }
  parent::leave();
}

}  // namespace clsweep
