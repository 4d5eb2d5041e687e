#include "runner/schedule.hpp"

namespace clsweep {

std::vector<Heat> make_heats(const std::vector<Case>& plan, const std::vector<size_t>& wanted,
                             bool by_priority) {
  // No case of a heat has a result until all have, so heats stay short.
  constexpr size_t largest_heat = 128;
  using Key = std::tuple<std::string, std::string, Type, Extent, Params, Priority>;
  std::map<Key, size_t> open;
  std::vector<Heat> heats;
  for (const size_t index : wanted) {
    const Case& spec = plan[index];
    Key key{spec.device, spec.workload, spec.type,
            spec.size,   spec.params,   by_priority ? spec.priority : Priority::first_look};
    // These axes are compared on the same arrays: a user's macros, and the two kinds of branch.
    if (spec.group == Group::user)
      std::erase_if(std::get<Params>(key), [](auto& p) { return p.first != "cold"; });
    std::get<Params>(key).erase("branch");
    const auto found = open.find(key);
    if (found == open.end() || heats[found->second].size() == largest_heat) {
      open[key] = heats.size();
      heats.emplace_back();
    }
    heats[open[key]].push_back(index);
  }
  if (by_priority) {
    std::stable_sort(heats.begin(), heats.end(),
                     [&](const Heat& a, const Heat& b) { return plan[a[0]].priority < plan[b[0]].priority; });
  }
  return heats;
}

uint64_t estimated_bytes(const Case& spec, const Workload& workload) {
  return count_of(spec.size) * size_of(spec.type) * workload.accesses;
}

double estimated_seconds(const Case& spec, const Workload& workload, const DeviceInfo& device,
                         const Sampling& sampling) {
  const auto cores = static_cast<double>(device.compute_units);
  const double bytes_per_second = device.is_cpu() ? std::min(12e9 * cores, 80e9) : 10e9 * cores;
  const uint64_t bytes = estimated_bytes(spec, workload);
  if (bytes > device.memory_bytes) return 0;
  const double launch = workload.steps > 0 ? 0.02 : static_cast<double>(bytes) / bytes_per_second;
  const double sample = std::max(launch, sampling.sample_seconds);
  double seconds = sampling.repetitions > 0 ? static_cast<double>(sampling.repetitions) * sample
                                            : std::max(sampling.seconds_for(spec), 6 * sample);
  seconds += 6 * launch + sampling.warm_up_seconds;  // checks and warm-up
  const double compilation = device.is_host() ? 0 : 0.08;
  if (spec.variant == Variant::tuned) seconds += (sampling.short_search ? 8 : 16) * (launch + compilation);
  return spec.local.empty() ? seconds : seconds + compilation;
}

}  // namespace clsweep
