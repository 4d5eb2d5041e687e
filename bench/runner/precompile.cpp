#include "runner/precompile.hpp"

#include <list>
#include <set>

#include "platform/machine.hpp"
#include "platform/pauses.hpp"
#include "platform/topology.hpp"
#include "runner/worker_link.hpp"
#include "search/candidates.hpp"

namespace clsweep {
namespace {

// Starting a worker costs as much as a few builds, and it holds a compiler of this size.
constexpr size_t least_programs_per_worker = 5;
constexpr size_t least_workers_per_device = 3;
constexpr size_t most_workers_per_device = 6;
constexpr uint64_t bytes_per_worker = 512 * MiB;

// A user's kernel has been built already, to read its arguments.
std::vector<Kernel> programs_for(const Campaign& campaign, const DeviceInfo& device) {
  std::set<std::tuple<std::string, Type, Variant>> seen;
  std::map<std::pair<std::string, std::string>, Kernel> programs;
  for (const size_t index : campaign.unmeasured()) {
    const Case& spec = campaign.plan[index];
    if (spec.device != device.id || spec.group == Group::user ||
        !seen.emplace(spec.workload, spec.type, spec.variant).second)
      continue;
    const Workload& workload = find_workload(campaign.workloads, spec.workload);
    std::vector<Form> forms = {{.local = spec.local}};
    if (spec.variant == Variant::tuned)
      forms = form_space(workload, device, spec.type, campaign.options.sampling.short_search);
    for (Form& form : forms) {
      form.steps = workload.steps;
      try {
        const Job job = workload.job(workload, {spec, device, form});
        for (const Kernel* kernel : job.kernels())
          programs.try_emplace({kernel->source, kernel->build_options}, *kernel);
      } catch (const CaseFailure&) {
        continue;  // its case will say why
      }
    }
  }
  std::vector<Kernel> list(programs.size());
  std::transform(programs.begin(), programs.end(), list.begin(), [](auto& entry) { return entry.second; });
  return list;
}

}  // namespace

void precompile(const Campaign& campaign, double patience_seconds) {
  std::vector<DeviceInfo> devices = campaign.run.devices;
  std::erase_if(devices, [](const DeviceInfo& device) { return device.is_host() || device.unusable; });
  const auto room = std::min<uint64_t>(usable_threads(), machine::free_memory_bytes() / 2 / bytes_per_worker);
  if (room < least_workers_per_device * devices.size()) return;
  std::list<WorkerLink> builders;
  for (const DeviceInfo& device : devices) {
    const std::vector<Kernel> programs = programs_for(campaign, device);
    const auto count = std::min<uint64_t>(
        {room / devices.size(), programs.size() / least_programs_per_worker, most_workers_per_device});
    for (size_t worker = 0; count >= least_workers_per_device && worker < count; ++worker) {
      Order order{.task = Task::build, .device = device};
      for (size_t k = worker; k < programs.size(); k += count) order.programs.push_back(programs[k]);
      builders.emplace_back(device.kind).send(order);
    }
  }

  const RunningWatch watch;
  const auto overdue = [&] {
    if (interrupt_signal() != 0 || watch.seconds() > patience_seconds) throw Stopped();
    return std::optional<double>();
  };
  try {
    for (WorkerLink& builder : builders) builder.follow([](const Message& /*message*/) {}, overdue);
  } catch (const Stopped&) {
    // The supervisor notices a signal for itself.
  }
  // All at once, since each is then waited for.
  for (WorkerLink& builder : builders) builder.process().kill();
}

}  // namespace clsweep
