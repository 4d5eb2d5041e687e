#include <cmath>

#include "analysis/advice.hpp"

namespace clsweep {
namespace {

Crossover crossover_of(const SpeedUps& speed_ups, std::optional<double> fraction) {
  const auto& [largest, last] = *speed_ups.rbegin();
  Crossover crossover{.smallest = speed_ups.begin()->first,
                      .largest = largest,
                      .speed_up = last->ratio,
                      .verdict = last->verdict,
                      .smallest_size = speed_ups.begin()->second->spec.size,
                      .largest_size = last->spec.size};
  for (auto at = speed_ups.rbegin(); at != speed_ups.rend() && at->second->verdict == Verdict::faster; ++at) {
    crossover.from = at->first;
    crossover.from_size = at->second->spec.size;
  }
  if (fraction) crossover.program_speed_up = 1 / (1 - *fraction + *fraction / last->ratio);
  return crossover;
}

// One trip of the data and n launches beat n runs on the host from this n on.
std::optional<uint64_t> launches_to_repay(const Comparison& with_copies, const Comparison& resident) {
  if (resident.verdict != Verdict::faster) return std::nullopt;
  // In units of the host's time.
  const double launch = 1 / resident.ratio;
  const double copies = 1 / with_copies.ratio - launch;
  return static_cast<uint64_t>(std::clamp(std::ceil(copies / (1 - launch) - 1e-9), 1.0, 1e18));
}

}  // namespace

std::vector<Rivalry> rivalries_of(const Advice& advice, uint64_t file) {
  std::vector<Rivalry> rivalries;
  std::map<std::tuple<std::string, std::string, std::string, Type>, size_t> positions;
  for (const Comparison& comparison : advice.comparisons) {
    const Case& spec = comparison.spec;
    if (comparison.file != file || spec.cold()) continue;
    const Case& against = comparison.against;
    const auto [place, is_new] = positions.emplace(
        std::tuple(spec.device, against.device, against.workload, spec.type), rivalries.size());
    if (is_new) rivalries.emplace_back();
    Rivalry& rivalry = rivalries[place->second];
    const Comparison*& best = (spec.twin ? rivalry.with_copies : rivalry.resident)[count_of(spec.size)];
    if (best == nullptr || comparison.ratio > best->ratio) best = &comparison;
  }
  std::erase_if(rivalries, [](const Rivalry& rivalry) { return rivalry.resident.empty(); });
  return rivalries;
}

void advise_on_offloading(const Run& run, uint64_t file, Advice& advice) {
  const auto first = static_cast<ptrdiff_t>(advice.offload.size());
  for (const auto& [resident, with_copies] : rivalries_of(advice, file)) {
    const Comparison& any = *resident.begin()->second;
    const bool moves_arrays = any.spec.group == Group::basic || any.spec.group == Group::memory;
    if (!moves_arrays && with_copies.empty()) continue;
    if (run.device(any.spec.device).is_host() || !run.device(any.against.device).is_host()) continue;

    OffloadAdvice offload{subject_of(run, file, any.spec), any.against.device,
                          crossover_of(resident, advice.fraction)};
    if (!with_copies.empty()) {
      offload.with_transfers = crossover_of(with_copies, advice.fraction);
      const auto& [size, last] = *with_copies.rbegin();
      if (resident.contains(size)) offload.launches_to_repay = launches_to_repay(*last, *resident.at(size));
    }
    // For each subject, serial comes before OpenMP.
    const auto same = [&](const OffloadAdvice& entry) { return entry.subject == offload.subject; };
    const auto place = std::find_if(advice.offload.begin() + first, advice.offload.end(), same);
    advice.offload.insert(offload.host == "serial" ? place : advice.offload.end(), offload);
  }
}

}  // namespace clsweep
