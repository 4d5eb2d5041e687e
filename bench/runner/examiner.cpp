#include "runner/examiner.hpp"

#include "model/device_names.hpp"
#include "platform/pauses.hpp"
#include "runner/plan.hpp"

namespace clsweep {
namespace {

bool shows_health(const Case& spec, const DeviceInfo& device) {
  if (spec.role == Role::upload || spec.role == Role::download) return !device.uses_host_memory();
  if (spec.variant != Variant::tuned) return false;
  if (spec.role == Role::arithmetic) return spec.type == Type::f32 || spec.type == Type::f64;
  return spec.role == Role::matrix_units || (spec.role == Role::memory && spec.type == Type::f32);
}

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

Examiner::Examiner(Campaign& campaign, bool verbose, OnCheckProgress on_progress)
    : campaign_(campaign), verbose_(verbose), on_progress_(std::move(on_progress)) {
  Checkup& checkup = campaign.run.check.emplace();
  for (const DeviceInfo& device : campaign.run.devices)
    checkup.devices.push_back({.device = device.id, .name = device_label(campaign.run.devices, device.id)});
}

const DeviceInfo& Examiner::device_of(const Examination& examination) const {
  return campaign_.run.device(examination.device);
}

void Examiner::read_sensors(std::optional<SensorState> Examination::*moment) {
  for (Examination& examination : examinations()) {
    if (examination.sensor_mishap) continue;
    const auto note = [&](const Message& message) { examination.*moment = message.sensors; };
    const Order order{.task = Task::sense, .device = device_of(examination)};
    if (const auto loss = run_worker(order, campaign_.options.sampling.timeout_seconds, note))
      examination.sensor_mishap = loss->as_mishap();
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
  const std::array orders = {
      Order{.task = Task::open, .device = device_of(examination), .sampling = campaign_.options.sampling},
      Order{.task = Task::test_memory, .share = share, .sensors = examination.before}};
  const uint64_t pauses = pause_count();
  try {
    if (const auto loss = run_worker(orders, campaign_.options.sampling.timeout_seconds, note, verbose_))
      test.mishap = loss->as_mishap();
  } catch (const Stopped&) {
    test.mishap = Stopped::as_mishap();
    throw;
  }
  if (pause_count() != pauses) test.gb_per_s.reset();
}

}  // namespace clsweep
