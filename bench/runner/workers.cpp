#include "runner/workers.hpp"

#include <thread>

namespace clsweep {

Workers::Workers(bool verbose) : verbose_(verbose), monitor_(reading()) {}

// All at once, since each is then waited for.
Workers::~Workers() {
  for (auto& [device, worker] : workers_) worker.link->process().kill();
}

LoadReading Workers::reading() const {
  LoadReading now{watch_.seconds(), machine::core_seconds(), machine::own_cpu_seconds()};
  for (const auto& [device, worker] : workers_) now.own_seconds += worker.link->process().cpu_seconds();
  return now;
}

uint64_t Workers::generation(const DeviceInfo& device) const {
  return workers_.contains(device.id) ? workers_.at(device.id).generation : 0;
}

void Workers::end(const DeviceInfo& device) { workers_.erase(device.id); }

std::variant<Message, Loss> Workers::ask(const DeviceInfo& device, const Order& order,
                                         const Overdue& overdue) {
  for (auto& [id, worker] : workers_)
    id == device.id ? worker.link->process().resume() : worker.link->process().suspend();
  if (!workers_.contains(device.id)) {
    Worker started{++started_, std::make_unique<WorkerLink>(device.kind, verbose_)};
    workers_.emplace(device.id, std::move(started));
  }

  Message answer;
  std::optional<Loss> loss;
  try {
    WorkerLink& link = *workers_.at(device.id).link;
    link.send(order);
    loss = link.follow([&](const Message& message) { answer = message; }, overdue);
  } catch (...) {
    end(device);
    throw;
  }
  if (loss) end(device);
  watch_load();
  if (loss) return *loss;
  return answer;
}

// Only between orders: a compiler that a driver has started counts as ours once it has ended.
void Workers::watch_load() {
  // Even the shortest run watches for long enough to tell.
  constexpr double first_reading_seconds = 0.1;
  std::this_thread::sleep_for(std::chrono::duration<double>(first_reading_seconds - watch_.seconds()));
  if (watch_.seconds() - monitor_.last_reading_seconds() >= LoadMonitor::least_step_seconds) {
    const LoadReading now = reading();
    // What other programs did during a pause has disturbed nothing.
    const uint64_t earlier = std::exchange(pauses_, pause_count());
    earlier == pauses_ ? monitor_.add(now) : monitor_.start_again(reading());
  }
  disturbed_ |= monitor_.busy();
}

}  // namespace clsweep
