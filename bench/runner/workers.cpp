#include "runner/workers.hpp"

#include <thread>

namespace clsweep {

Workers::Workers(bool verbose) : verbose_(verbose) {}

// All at once, since each is then waited for.
Workers::~Workers() {
  for (auto& [device, worker] : workers_) worker.link->process().kill();
}

uint64_t Workers::generation(const DeviceInfo& device) const {
  return workers_.contains(device.id) ? workers_.at(device.id).generation : 0;
}

void Workers::end(const DeviceInfo& device) { workers_.erase(device.id); }

Answer Workers::ask(const DeviceInfo& device, const Order& order, const Overdue& overdue) {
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
  load_.look([&] {
    double used = 0;
    for (const auto& [id, worker] : workers_) used += worker.link->process().cpu_seconds();
    return used;
  });
  if (loss) return *loss;
  return answer;
}

}  // namespace clsweep
