#include "runner/pool.hpp"

#include "platform/machine.hpp"
#include "platform/topology.hpp"

namespace clsweep {

size_t workers_that_fit(const DeviceInfo& device, const Footprint& arrays) {
  // A worker holds a compiler and a context. More than these would only wait for their turn to be timed.
  constexpr uint64_t compiler_bytes = 512 * MiB;
  constexpr uint64_t context_bytes = 512 * MiB;
  constexpr uint64_t most = 32;
  const uint64_t on_host = machine::free_memory_bytes() / 2 / (compiler_bytes + arrays.host_bytes);
  const uint64_t on_device =
      device.is_cpu() ? most : device.memory_bytes / 2 / (context_bytes + arrays.device_bytes);
  return static_cast<size_t>(std::max<uint64_t>(std::min({usable_threads(), on_host, on_device, most}), 1));
}

Pool::Pool(const DeviceInfo& device, size_t size, bool verbose, std::function<void()> tick)
    : device_(device), verbose_(verbose), tick_(std::move(tick)), places_(size) {}

// All at once, since each is then waited for.
Pool::~Pool() {
  for (Place& place : places_) {
    if (place.link) place.link->process().kill();
  }
}

bool Pool::is_at_work() const {
  return std::any_of(places_.begin(), places_.end(),
                     [](const Place& place) { return place.task.has_value(); });
}

void Pool::start(size_t place, const Order& order, double limit_seconds) {
  auto link = std::move(places_[place].link);
  if (!link) link = std::make_unique<WorkerLink>(device_.kind, verbose_);
  link->send(order);
  places_[place] = {std::move(link), order.task, limit_seconds};
}

std::optional<Answer> Pool::poll(size_t place, double wait_seconds) {
  Place& worker = places_[place];
  std::optional<Answer> answer = worker.link->poll(wait_seconds);
  if (!answer && worker.spent_seconds > worker.limit_seconds) answer = Loss::after(worker.limit_seconds);
  if (answer) worker.task.reset();
  if (answer && std::holds_alternative<Loss>(*answer)) end(place);
  return answer;
}

std::pair<size_t, Answer> Pool::next_answer() {
  const Waiting waiting;
  for (;;) {
    const RunningWatch watch;
    tick_();
    // A launch on a CPU takes all its cores, and so lasts longer beside each other order.
    const auto at_work =
        std::count_if(places_.begin(), places_.end(), [](auto& place) { return place.task.has_value(); });
    std::optional<size_t> waited_on;
    for (size_t looked = 0; looked < places_.size(); ++looked) {
      turn_ = (turn_ + 1) % places_.size();
      if (!places_[turn_].task) continue;
      if (auto answer = poll(turn_, 0)) return {turn_, std::move(*answer)};
      waited_on = turn_;
    }
    if (auto answer = poll(waited_on.value(), 0.005)) return {*waited_on, std::move(*answer)};
    const double seconds = watch.seconds();
    for (Place& place : places_)
      place.spent_seconds += seconds / (place.task == Task::warm ? static_cast<double>(at_work) : 1);
  }
}

Answer Pool::measure(size_t place, const Order& order, double limit_seconds) {
  const auto for_others = [&](void (Child::*action)()) {
    for (size_t other = 0; other < places_.size(); ++other) {
      if (other != place && has_worker(other) && device_.uses_host_memory())
        (places_[other].link->process().*action)();
    }
  };
  for_others(&Child::suspend);
  start(place, order, limit_seconds);
  const Waiting waiting;
  const RunningWatch watch;
  std::optional<Answer> answer;
  while (!(answer = poll(place, 0.1))) {
    tick_();
    places_[place].spent_seconds = watch.seconds();
  }
  look_at_load();
  for_others(&Child::resume);
  return std::move(*answer);
}

void Pool::look_at_load() {
  load_.look([&] {
    double used = 0;
    for (const Place& place : places_) used += place.link ? place.link->process().cpu_seconds() : 0;
    return used;
  });
}

}  // namespace clsweep
