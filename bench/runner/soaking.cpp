#include "runner/soaking.hpp"

#include <deque>

#include "platform/pauses.hpp"

namespace clsweep {
namespace {

// Enough for a plot, however long the soak. A sensor needs a stretch of this length.
constexpr double most_soak_points = 240;
constexpr double least_point_seconds = 0.1;

// A device's part in the soak. It has ended when it has no worker.
struct Soaking {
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
      if (doubtful_points == 0) soak.points.push_back(std::move(point));
      doubtful_points = std::max(doubtful_points - 1, 0);
    }
  }

  // Takes what the worker has said.
  void listen(double wait_seconds, double patience_seconds) {
    std::optional<Answer> answer = link->poll(wait_seconds);
    if (!answer && silence.seconds() > patience_seconds) answer = Loss::after(patience_seconds);
    if (!answer) return;
    if (const auto* message = std::get_if<Message>(&*answer)) {
      note(message->soak.value());
      if (!message->last) return;
    } else {
      soak.mishap = std::get<Loss>(*answer).as_mishap();
    }
    // The worker's own clock counts a pause as time under load.
    const bool has_ended = soak.mishap || soak.seconds >= soak.planned_seconds;
    has_ended ? link.reset() : order_the_rest();
  }
};

std::vector<Order> soak_preparation(const Campaign& campaign, const DeviceInfo& device) {
  const auto gpus =
      static_cast<uint64_t>(std::ranges::count(campaign.run.devices, false, &DeviceInfo::is_cpu));
  std::vector<Order> orders = {{.task = Task::open, .device = device, .sampling = campaign.options.sampling}};
  // The heaviest first.
  for (const Role role : {Role::matrix_units, Role::arithmetic}) {
    const auto found = std::ranges::find_if(campaign.plan, [&](const Case& spec) {
      return spec.device == device.id && spec.role == role && spec.type != Type::f64;
    });
    if (found == campaign.plan.end()) continue;
    Case spec = *found;
    // OpenMP leaves a core to each worker that keeps a GPU fed.
    if (device.kind == Kind::openmp)
      spec.params["threads"] =
          std::to_string(device.compute_units - std::min(gpus, device.compute_units / 2));
    orders.push_back({.task = Task::add_load, .spec = spec});
    if (campaign.sampled.contains(spec.name)) orders.back().choice = campaign.sampled.at(spec.name).choice;
  }
  orders.push_back({.task = Task::burst});
  return orders;
}

void prepare_soak(Soaking& soaking, const Campaign& campaign, bool verbose) {
  const DeviceInfo& device = campaign.run.device(soaking.examination.device);
  soaking.link = std::make_unique<WorkerLink>(device.kind, verbose);
  const auto note = [&](const Message& message) {
    if (message.soak) soaking.note(*message.soak);
  };
  if (const auto loss = soaking.link->carry_out(soak_preparation(campaign, device),
                                                campaign.options.sampling.timeout_seconds, note))
    soaking.soak.mishap = loss->as_mishap();
  soaking.soak.mishap ? soaking.link.reset() : soaking.link->process().suspend();
}

void run_soak(std::deque<Soaking>& all, const Campaign& campaign, double seconds,
              const OnCheckProgress& on_progress) {
  // The lightest goes first, so that the CPU is not left to cool at the end.
  std::deque<Soaking*> turns;
  for (Soaking& soaking : all) {
    if (!soaking.link) continue;
    soaking.point_seconds = std::max(seconds / most_soak_points, least_point_seconds);
    campaign.run.device(soaking.examination.device).is_cpu() ? turns.push_front(&soaking)
                                                             : soaking.start(0, seconds);
  }
  // Their workers take cores, so a CPU's burst is measured again beside them.
  const bool has_gpus = std::ranges::any_of(all, &Soaking::running);
  const double turn_seconds = seconds / static_cast<double>(std::max<size_t>(turns.size(), 1));

  on_progress(0, "the soak");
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
      if (is_running(soaking))
        soaking.listen(0.02 / static_cast<double>(at_work), campaign.options.sampling.timeout_seconds);
    }
    if (interrupt_signal() != 0) throw Stopped();
    on_progress(std::min(watch.seconds() / seconds, 1.0), "the soak");
  }
}

}  // namespace

void soak_devices(Campaign& campaign, double seconds, bool verbose, const OnCheckProgress& on_progress) {
  std::deque<Soaking> all;
  try {
    for (Examination& examination : campaign.run.check.value().devices) {
      on_progress(0, "preparing the soak of " + examination.name);
      prepare_soak(all.emplace_back(Soaking{examination}), campaign, verbose);
    }
    run_soak(all, campaign, seconds, on_progress);
  } catch (const Stopped&) {
    // All at once, since each is then waited for.
    for (Soaking& soaking : all) {
      if (!soaking.link) continue;
      soaking.link->process().kill();
      soaking.soak.mishap = Stopped::as_mishap();
    }
    throw;
  }
}

}  // namespace clsweep
