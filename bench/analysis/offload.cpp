#include <cmath>

#include "analysis/advice.hpp"
#include "analysis/summary.hpp"

namespace clsweep {
namespace {

// The least wall time at each size, whatever the variant, local size, threads or transfer mode.
using Curve = std::map<uint64_t, Estimate>;

// The wall time has no interval of its own, and borrows that of the case's own clock.
Estimate wall_time(const Result& result) {
  return result.seconds->scaled(*result.wall_seconds / result.seconds->median);
}

std::optional<Crossover> crossover(const Curve& device, const Curve& host, std::optional<double> fraction) {
  std::optional<Crossover> found;
  for (const auto& [size, seconds] : device) {
    if (!host.contains(size)) continue;
    if (!found) found = Crossover{.smallest = size};
    found->largest = size;
    found->speed_up = host.at(size).median / seconds.median;
    if (found->speed_up <= 1 || tied(seconds, host.at(size))) {
      found->from.reset();
    } else if (!found->from) {
      found->from = size;
    }
  }
  if (found && fraction) found->program_speed_up = 1 / (1 - *fraction + *fraction / found->speed_up);
  return found;
}

// One trip of the data and n launches beat n runs on the host from this n on.
std::optional<uint64_t> launches_to_repay(const Estimate& end_to_end, const Estimate& resident,
                                          const Estimate& host) {
  if (resident.median >= host.median || tied(resident, host)) return std::nullopt;
  return static_cast<uint64_t>(std::clamp(
      std::ceil((end_to_end.median - resident.median) / (host.median - resident.median) - 1e-9), 1.0, 1e18));
}

}  // namespace

void advise_on_offloading(const Run& run, uint64_t file, Advice& advice) {
  const auto series = [](const Case& c) { return std::tuple(c.device, c.workload, c.type, c.cold()); };
  const auto groups = grouped(run, series);
  std::map<decltype(series({})), Curve> curves;
  for (const auto& results : groups) {
    for (const Result* result : results) {
      const Estimate wall = wall_time(*result);
      Estimate& least = curves[series(result->spec)].emplace(count_of(result->spec.size), wall).first->second;
      if (wall.median < least.median) least = wall;
    }
  }
  for (const auto& results : groups) {
    const Case& spec = results[0]->spec;
    const bool moves_arrays = spec.group == Group::basic || spec.group == Group::memory;
    if (!moves_arrays || spec.cold() || run.device(spec.device).is_host()) continue;
    const Curve& resident = curves[series(spec)];
    const Curve& end_to_end = curves[{spec.device, spec.workload + "_end_to_end", spec.type, false}];
    for (const std::string host : {"serial", "openmp"}) {
      const Curve& on_host = curves[{host, spec.workload, spec.type, false}];
      const auto on_device = crossover(resident, on_host, advice.fraction);
      if (!on_device) continue;
      OffloadAdvice offload{subject_of(run, file, spec), host, *on_device,
                            crossover(end_to_end, on_host, advice.fraction)};
      if (offload.with_transfers && resident.contains(offload.with_transfers->largest)) {
        const uint64_t size = offload.with_transfers->largest;
        offload.launches_to_repay =
            launches_to_repay(end_to_end.at(size), resident.at(size), on_host.at(size));
      }
      advice.offload.push_back(std::move(offload));
    }
  }
}

}  // namespace clsweep
