#include "analysis/health.hpp"

#include <fmt/format.h>

#include "analysis/health_tests.hpp"
#include "model/device_names.hpp"
#include "model/text.hpp"
#include "platform/remedies.hpp"

namespace clsweep {
namespace {

void examine(const Examined& examined, Examination& exam, const std::vector<Yardstick>& yardsticks) {
  exam.name = device_label(examined.run.devices, exam.device);
  if (exam.soak) summarise_soak(*exam.soak, examined.device);
  exam.findings.clear();
  exam.verdict = Health::pass;
  const auto add = [&](HealthTest test, const HealthFindings& findings) {
    const bool is_vital = test == HealthTest::memory || test == HealthTest::soak;
    for (const HealthFinding& finding : findings) {
      exam.findings.emplace_back(finding).test = test;
      const bool is_missed = is_vital && finding.verdict == Health::unknown;
      exam.verdict = std::max(exam.verdict, is_missed ? Health::warn : finding.verdict);
    }
  };
  add(HealthTest::speed, judge_speed(examined, yardsticks));
  add(HealthTest::link, judge_link(examined));
  add(HealthTest::memory, {judge_memory(examined)});
  add(HealthTest::soak, {judge_soak(examined)});
  add(HealthTest::sensors, judge_sensors(examined));
}

uint64_t gpus_in(const Run& run) {
  return static_cast<uint64_t>(std::ranges::count(run.devices, Kind::gpu, &DeviceInfo::kind));
}

// A card that has fallen off the bus is simply not listed. Only an earlier run of such a machine shows it.
std::optional<std::string> vanished_gpus(const Run& run, const std::vector<Yardstick>& yardsticks) {
  const auto host = std::ranges::find(run.devices, Kind::openmp, &DeviceInfo::kind);
  if (run.info.options.contains("devices") || host == run.devices.end()) return std::nullopt;
  const Yardstick* fewest = nullptr;
  for (const Yardstick& yardstick : yardsticks) {
    if (yardstick.collected || !has_model(yardstick.run.devices, *host)) continue;
    if (fewest == nullptr || gpus_in(yardstick.run) < gpus_in(fewest->run)) fewest = &yardstick;
  }
  if (fewest == nullptr || gpus_in(fewest->run) <= gpus_in(run)) return std::nullopt;
  return fmt::format(
      "This machine lists {}, but {}, from a machine with the same CPU, has {}. If it is the same machine, a "
      "card or its driver is gone: run clsweep devices, and look at {}.",
      amount_text(gpus_in(run), "GPU", "GPUs"), printable(fewest->name), gpus_in(fewest->run),
      remedies::system_log);
}

}  // namespace

void judge_health(Run& run, const std::vector<Yardstick>& yardsticks) {
  Checkup& check = run.check ? *run.check : run.check.emplace();
  check.verdict = Health::pass;
  check.problems.clear();
  for (Examination& exam : check.devices) {
    examine({run, run.device(exam.device), exam}, exam, yardsticks);
    check.verdict = std::max(check.verdict, exam.verdict);
  }
  const auto add_problem = [&](Health verdict, const std::string& text) {
    check.verdict = std::max(check.verdict, verdict);
    check.problems.push_back(text);
  };
  for (const std::string& problem : run.info.problems) {
    add_problem(
        Health::fail,
        fmt::format(
            "{} A device of that driver may be missing here: look at {}, and repair or remove the driver.",
            problem, remedies::system_log));
  }
  if (check.devices.empty()) add_problem(Health::warn, "No device was checked.");
  if (const auto text = vanished_gpus(run, yardsticks)) add_problem(Health::warn, *text);
}

const SensorState& Examined::sensors() const {
  static const SensorState unread;
  if (exam.before) return *exam.before;
  return exam.after ? *exam.after : unread;
}

bool Examined::is_occupied() const {
  const auto free = sensors().free_memory_bytes;
  return !device.uses_host_memory() && free && *free < device.memory_bytes / 10;
}

}  // namespace clsweep
