#include "runner/scope.hpp"

namespace clsweep {
namespace {

Scope base_scope(const Workload& workload) {
  const Coverage& coverage = workload.coverage;
  const bool has_curve = workload.dimensions == 1 && workload.accesses > 0 &&
                         workload.group != Group::compute && workload.group != Group::hierarchy;
  Scope scope{.workload = &workload,
              .plain = !coverage.tuned_only,
              .local_sweep = workload.group == Group::basic,
              .types = coverage.types.empty() ? std::vector{workload.types.front()} : coverage.types};
  if (has_curve) scope.curve_step = coverage.dense_curve ? 4 : 16;
  scope.tuned_types = coverage.tuned_types.empty() ? scope.types : coverage.tuned_types;
  return scope;
}

Scope when_named(const Workload& workload) {
  Scope scope = base_scope(workload);
  for (const Type type : workload.coverage.named_types) {
    scope.types.push_back(type);
    scope.tuned_types.push_back(type);
  }
  scope.own_curve = workload.curve != nullptr;
  return scope;
}

// Beyond the basic group, the default run wants only the peaks and what the offloading advice needs.
Scope by_default(const Workload& workload) {
  Scope scope = base_scope(workload);
  if (!workload.coverage.dense_curve) scope.curve_step = 0;
  if (workload.group != Group::basic && workload.forms) scope.plain = false;
  // Past a server's huge cache, these sweeps would take a quarter of the run.
  scope.cpu_sweep_bytes = 256 * MiB;
  scope.params = workload.coverage.params;
  return scope;
}

}  // namespace

std::vector<Scope> scopes_of(const Selection& selection, const Workloads& workloads) {
  std::vector<Scope> scopes;
  for (const std::string& name : selection.workloads)
    scopes.push_back(when_named(find_workload(workloads, name)));
  if (scopes.empty()) {
    const bool only_basic = !selection.sizes.empty() || selection.local;
    for (const Workload& workload : workloads) {
      const bool ranked = workload.coverage.rank > 0 && (!only_basic || workload.group == Group::basic);
      if (selection.quick ? workload.coverage.lead : ranked) scopes.push_back(by_default(workload));
    }
    std::stable_sort(scopes.begin(), scopes.end(),
                     [](auto& a, auto& b) { return a.workload->coverage.rank < b.workload->coverage.rank; });
  }
  for (Scope& scope : scopes) {
    if (!selection.quick) break;
    scope.types.resize(1);
    scope.tuned_types.resize(1);
  }
  return scopes;
}

uint64_t room_for_arrays(uint64_t machine_bytes) {
  // A worker that holds a driver's compiler takes about 300 MiB.
  constexpr uint64_t workers_bytes = 640 * MiB;
  return machine_bytes / 2 - std::min(workers_bytes, machine_bytes / 4);
}

std::optional<uint64_t> common_size(const Case& spec, const std::vector<Scope>& scopes,
                                    const std::vector<DeviceInfo>& devices, uint64_t machine_bytes) {
  SizeRange shared{.least = 1, .peak = UINT64_MAX, .most = UINT64_MAX};
  uint64_t host_bytes_per_element = 0;
  size_t sides = 0;
  for (const Scope& scope : scopes) {
    const Workload& workload = *scope.workload;
    if (workload.twin.value_or(workload.name) != spec.compared_workload()) continue;
    for (const DeviceInfo& device : devices) {
      if (!workload.runs_on(device, spec.params)) continue;
      ++sides;
      const uint64_t host_copies =
          (device.uses_host_memory() ? 1 : 0) + (workload.group == Group::transfer ? 1 : 0);
      host_bytes_per_element += host_copies * workload.accesses * size_of(spec.type);
      const SizeRange own = workload.sizes_on(device, spec.type, spec.params);
      shared = {std::max(shared.least, own.least), std::min(shared.peak, own.peak),
                std::min(shared.most, own.most)};
    }
  }
  if (sides < 2 || devices.size() < 2) return std::nullopt;
  uint64_t size = std::min(std::max(shared.least, shared.peak), shared.most);
  while (size > 1 && size * host_bytes_per_element > room_for_arrays(machine_bytes)) size /= 2;
  return size;
}

}  // namespace clsweep
