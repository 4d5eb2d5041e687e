#include "runner/examiner.hpp"

#include "model/device_names.hpp"
#include "platform/pauses.hpp"
#include "runner/plan.hpp"
#include "search/candidates.hpp"

namespace clsweep {
namespace {

// Enough for a plot, however long the soak. A sensor needs a stretch of this length.
constexpr double most_soak_points = 240;
constexpr double least_point_seconds = 0.1;

bool shows_health(const Case& spec, const DeviceInfo& device) {
  if (spec.role == Role::upload || spec.role == Role::download) return !device.uses_host_memory();
  if (spec.variant != Variant::tuned) return false;
  if (spec.role == Role::arithmetic) return spec.type == Type::f32 || spec.type == Type::f64;
  return spec.role == Role::matrix_units || (spec.role == Role::memory && spec.type == Type::f32);
}

// The form that won when the case was measured, if it got so far.
std::optional<Choice> choice_made_for(const Case& spec, const Campaign& campaign) {
  const std::vector<Result>& results = campaign.run.results;
  const auto result = std::ranges::find(results, spec.name, [](const Result& one) { return one.spec.name; });
  if (result == results.end() || !result->form) return std::nullopt;
  for (Form& form : form_space(find_workload(campaign.workloads, spec.workload),
                               campaign.run.device(spec.device), spec.type, false)) {
    form.local = result->spec.local;
    if (form.name() == result->form->name) return Choice{.form = form};
  }
  return std::nullopt;
}

Mishap mishap_of(const Loss& loss) { return {loss.cause, loss.as_result_of({}).reason.value()}; }

Mishap interruption() { return {Cause::interrupted, "The check was interrupted."}; }

}  // namespace

std::vector<Case> checkup_plan(const std::vector<DeviceInfo>& devices, const Workloads& workloads,
                               uint64_t machine_bytes) {
  std::vector<Case> plan;
  for (const DeviceInfo& device : devices) {
    for (Case& spec : make_plan({}, {device}, workloads, machine_bytes)) {
      if (shows_health(spec, device)) plan.push_back(std::move(spec));
    }
  }
  return plan;
}

Examiner::Examiner(Campaign& campaign, bool verbose, OnProgress on_progress)
    : campaign_(campaign), verbose_(verbose), on_progress_(std::move(on_progress)) {
  Checkup& checkup = campaign.run.check.emplace();
  for (const DeviceInfo& device : campaign.run.devices)
    checkup.devices.push_back({.device = device.id, .name = device_label(campaign.run.devices, device.id)});
}

const DeviceInfo& Examiner::device_of(const Examination& examination) const {
  return campaign_.run.device(examination.device);
}

Order Examiner::opening(const DeviceInfo& device) const {
  return {.task = Task::open, .device = device, .sampling = campaign_.options.sampling};
}

double Examiner::patience_seconds() const { return campaign_.options.sampling.timeout_seconds; }

void Examiner::read_sensors(std::optional<SensorState> Examination::*moment) {
  for (Examination& examination : examinations()) {
    if (examination.sensor_mishap) continue;
    const auto note = [&](const Message& message) { examination.*moment = message.sensors; };
    const Order order{.task = Task::sense, .device = device_of(examination)};
    if (const auto loss = run_worker(order, patience_seconds(), note))
      examination.sensor_mishap = mishap_of(*loss);
  }
}

void Examiner::test_memory(std::optional<double> share) {
  const Examination* host = nullptr;
  for (Examination& examination : examinations()) {
    // The hosts' loops use the same memory in the same way, and OpenMP's come first.
    if (device_of(examination).is_host() && host != nullptr) {
      examination.memory = host->memory;
      examination.memory->through = host->device;
      continue;
    }
    test_memory_of(examination, share);
    if (device_of(examination).is_host()) host = &examination;
  }
}

void Examiner::test_memory_of(Examination& examination, std::optional<double> share) {
  MemoryTest& test = examination.memory.emplace();
  const auto note = [&](const Message& message) {
    if (!message.memory) return;
    test = *message.memory;
    on_progress_(
        static_cast<double>(test.patterns_done) / static_cast<double>(std::max<uint64_t>(test.patterns, 1)),
        "the memory of " + examination.name);
  };
  const std::array orders = {opening(device_of(examination)),
                             Order{.task = Task::test_memory, .share = share, .sensors = examination.before}};
  const uint64_t pauses = pause_count();
  try {
    if (const auto loss = run_worker(orders, patience_seconds(), note, verbose_))
      test.mishap = mishap_of(*loss);
  } catch (const Stopped&) {
    test.mishap = interruption();
    throw;
  }
  if (pause_count() != pauses) test.gb_per_s.reset();
}

// A device's part in the soak. It has ended when it has no worker.
struct Examiner::Soaking {
  Examination& examination;
  Soak& soak = examination.soak.emplace();
  std::unique_ptr<WorkerLink> link;
  RunningWatch watch;
  RunningWatch silence;
  uint64_t pauses = 0;  // by the last point
  int doubtful_points = 0;
  double point_seconds = 0;
  bool running = false;

  void start(double at_seconds, double seconds, bool renews_burst = false) {
    soak.start_seconds = at_seconds;
    soak.planned_seconds = seconds;
    link->process().resume();
    watch = silence = {};
    pauses = pause_count();
    running = true;
    order_the_rest(renews_burst);
  }

  void order_the_rest(bool renews_burst = false) {
    link->send({.task = Task::soak,
                .seconds = soak.planned_seconds - soak.seconds,
                .point_seconds = point_seconds,
                .renews_burst = renews_burst});
  }

  void note(const Soak& news) {
    soak.loads = news.loads;
    soak.mishap = news.mishap;
    if (!running) return;
    soak.seconds = watch.seconds();
    soak.longest_silence_seconds = std::max(soak.longest_silence_seconds, silence.seconds());
    silence = {};
    for (SoakPoint point : news.points) {
      point.at_seconds = soak.start_seconds + soak.seconds;
      // A launch that a pause fell in has no rate. The point before it may come late too.
      if (std::exchange(pauses, pause_count()) != pause_count()) doubtful_points = 2;
      doubtful_points > 0 ? void(--doubtful_points) : soak.points.push_back(std::move(point));
    }
  }

  // Takes what the worker has said.
  void listen(double wait_seconds, double patience_seconds) {
    std::optional<Answer> answer = link->poll(wait_seconds);
    if (!answer && silence.seconds() > patience_seconds) answer = Loss::after(patience_seconds);
    if (!answer) return;
    const auto* message = std::get_if<Message>(&*answer);
    message != nullptr ? note(message->soak.value()) : void(soak.mishap = mishap_of(std::get<Loss>(*answer)));
    if (message != nullptr && !message->last) return;
    // The worker's own clock counts a pause as time under load.
    !soak.mishap&& soak.seconds < soak.planned_seconds ? order_the_rest() : link.reset();
  }
};

std::vector<Order> Examiner::soak_preparation(const DeviceInfo& device) const {
  const auto gpus =
      static_cast<uint64_t>(std::ranges::count(campaign_.run.devices, false, &DeviceInfo::is_cpu));
  std::vector<Order> orders = {opening(device)};
  // The heaviest first.
  for (const Role role : {Role::matrix_units, Role::arithmetic}) {
    const auto found = std::ranges::find_if(campaign_.plan, [&](const Case& spec) {
      return spec.device == device.id && spec.role == role && spec.type != Type::f64;
    });
    if (found == campaign_.plan.end()) continue;
    Case spec = *found;
    // OpenMP leaves a core to each worker that keeps a GPU fed.
    if (device.kind == Kind::openmp)
      spec.params["threads"] =
          std::to_string(device.compute_units - std::min(gpus, device.compute_units / 2));
    orders.push_back({.task = Task::add_load, .spec = spec, .choice = choice_made_for(spec, campaign_)});
  }
  orders.push_back({.task = Task::burst});
  return orders;
}

void Examiner::prepare(Soaking& soaking) {
  const DeviceInfo& device = device_of(soaking.examination);
  soaking.link = std::make_unique<WorkerLink>(device.kind, verbose_);
  const auto note = [&](const Message& message) {
    if (message.soak) soaking.note(*message.soak);
  };
  on_progress_(0, "preparing the soak of " + soaking.examination.name);
  if (const auto loss = soaking.link->carry_out(soak_preparation(device), patience_seconds(), note))
    soaking.soak.mishap = mishap_of(*loss);
  soaking.soak.mishap ? soaking.link.reset() : soaking.link->process().suspend();
}

void Examiner::run_soak(std::deque<Soaking>& all, double seconds) {
  // The lightest goes first, so that the CPU is not left to cool at the end.
  std::deque<Soaking*> turns;
  for (Soaking& soaking : all) {
    if (!soaking.link) continue;
    soaking.point_seconds = std::max(seconds / most_soak_points, least_point_seconds);
    device_of(soaking.examination).is_cpu() ? turns.push_front(&soaking) : soaking.start(0, seconds);
  }
  // Their workers take cores, so a CPU's burst is measured again beside them.
  const bool has_gpus = std::ranges::any_of(all, &Soaking::running);
  const double turn_seconds = seconds / static_cast<double>(std::max<size_t>(turns.size(), 1));

  on_progress_(0, "the soak");
  const Waiting waiting;
  const RunningWatch watch;
  const auto is_running = [](const Soaking& soaking) { return soaking.running && soaking.link; };
  for (;;) {
    while (!turns.empty() && !turns.front()->link) turns.pop_front();
    if (!turns.empty() && !turns.front()->running)
      turns.front()->start(watch.seconds(), turn_seconds, has_gpus);
    const auto at_work = std::count_if(all.begin(), all.end(), is_running);
    if (at_work == 0) return;
    for (Soaking& soaking : all) {
      if (is_running(soaking)) soaking.listen(0.02 / static_cast<double>(at_work), patience_seconds());
    }
    if (interrupt_signal() != 0) throw Stopped();
    on_progress_(std::min(watch.seconds() / seconds, 1.0), "the soak");
  }
}

void Examiner::soak(double seconds) {
  std::deque<Soaking> all;
  try {
    for (Examination& examination : examinations()) prepare(all.emplace_back(Soaking{examination}));
    run_soak(all, seconds);
  } catch (const Stopped&) {
    // All at once, since each is then waited for.
    for (Soaking& soaking : all) {
      if (!soaking.link) continue;
      soaking.link->process().kill();
      soaking.soak.mishap = interruption();
    }
    throw;
  }
}

}  // namespace clsweep
