#include <fmt/format.h>

#include <functional>
#include <set>

#include "analysis/advice.hpp"
#include "analysis/ranking.hpp"
#include "analysis/summary.hpp"

namespace clsweep {
namespace {

// The plain form at one size, across local sizes.
struct LocalSweep {
  LocalAdvice advice;
  std::map<Extent, double> slowdowns;  // none in a search, which is too rough for a portable local size
};

std::optional<LocalSweep> sweep_of(const Subject& subject, const DeviceInfo& device,
                                   const std::vector<const Result*>& results) {
  std::vector<Ranked> ranked = ranking(results);
  const auto is_raced = [](const Ranked& entry) { return !entry.result->spec.dropped_early(); };
  std::stable_partition(ranked.begin(), ranked.end(), is_raced);
  const auto is_automatic = [](const Ranked& entry) { return entry.result->spec.local.empty(); };
  const auto automatic = std::stable_partition(ranked.begin(), ranked.end(), std::not_fn(is_automatic));
  if (ranked.size() < 2 || automatic == ranked.begin() || !is_raced(ranked[0])) return std::nullopt;
  const Ranked& best = ranked.front();
  const Extent& size = best.result->spec.size;
  LocalSweep sweep{{.subject = subject, .size_from = size, .size_to = size, .best = best.result->spec.local}};
  // A trial that was dropped early shows roughly what it loses, but neither a gain nor a tie.
  const auto slowdown_of = [&](const Ranked& entry) {
    return std::max(entry.cost.median / best.cost.median, is_raced(entry) ? 0.0 : 1.0);
  };
  const auto ties = [&](const Ranked& entry) { return is_raced(entry) && is_tied(entry, best, device); };
  for (auto entry = ranked.begin(); entry != automatic; ++entry) {
    const Extent& local = entry->result->spec.local;
    if (slowdown_of(*entry) >= sweep.advice.worst_slowdown) {
      sweep.advice.worst = local;
      sweep.advice.worst_slowdown = slowdown_of(*entry);
    }
    if (!best.result->spec.trial) sweep.slowdowns[local] = slowdown_of(*entry);
    if (entry != ranked.begin() && ties(*entry)) sweep.advice.tied.push_back(local);
  }
  sweep.advice.sure = best.result->seconds->samples.size() >= samples_for_interval;
  std::sort(sweep.advice.tied.begin(), sweep.advice.tied.end());
  if (automatic != ranked.end()) {
    sweep.advice.driver_slowdown = slowdown_of(*automatic);
    sweep.advice.driver_tied = ties(*automatic);
  }
  return sweep;
}

// A search tries few local sizes with macros that lose.
bool is_worth_advice(const Subject& subject, const Case& spec, const Advice& advice) {
  return !spec.trial ||
         std::any_of(advice.fastest.begin(), advice.fastest.end(),
                     [&](const FastestCase& won) { return won.size == spec.size && won.subject == subject; });
}

std::vector<LocalSweep> sweeps_of(const Run& run, uint64_t file, const Advice& advice) {
  std::vector<LocalSweep> sweeps;
  const auto series = [](const Case& c) {
    return std::tuple(c.device, c.workload, c.type, c.params, c.variant);
  };
  for (const auto& results : grouped(run, series)) {
    const Case& spec = results[0]->spec;
    if (spec.variant != Variant::plain || run.device(spec.device).is_host()) continue;
    std::map<std::pair<uint64_t, Extent>, std::vector<const Result*>> by_size;
    for (const Result* r : results) by_size[{count_of(r->spec.size), r->spec.size}].push_back(r);
    const Subject subject = subject_of(run, file, spec);
    for (const auto& [size, at_size] : by_size) {
      if (!is_worth_advice(subject, at_size[0]->spec, advice)) continue;
      if (auto sweep = sweep_of(subject, run.device(spec.device), at_size))
        sweeps.push_back(std::move(*sweep));
    }
  }
  return sweeps;
}

// Neighbouring sizes with the same answer become one range, which keeps the larger losses.
void add_to_ranges(const LocalAdvice& next, std::vector<LocalAdvice>& ranges) {
  if (ranges.empty() || ranges.back().subject != next.subject || ranges.back().best != next.best ||
      ranges.back().tied != next.tied) {
    return ranges.push_back(next);
  }
  LocalAdvice& range = ranges.back();
  range.size_to = next.size_to;
  range.sure &= next.sure;
  // A clear loss counts for more than a larger one that may be noise.
  const auto drivers_loss = [](const LocalAdvice& at) {
    return std::pair(at.driver_slowdown > 1 && !at.driver_tied, at.driver_slowdown);
  };
  if (drivers_loss(next) > drivers_loss(range)) {
    range.driver_slowdown = next.driver_slowdown;
    range.driver_tied = next.driver_tied;
  }
  if (next.worst_slowdown > range.worst_slowdown) {
    range.worst = next.worst;
    range.worst_slowdown = next.worst_slowdown;
  }
}

// Only a local size that ran in every sweep can be vouched for.
void add_portable(const std::vector<const LocalSweep*>& sweeps, PortableAdvice scope, Advice& advice) {
  std::optional<PortableAdvice> best;
  scope.sweeps = sweeps.size();
  for (const auto& [local, ignored] : sweeps[0]->slowdowns) {
    const auto ran_it = [&local = local](const LocalSweep* sweep) {
      return sweep->slowdowns.contains(local);
    };
    if (!std::all_of(sweeps.begin(), sweeps.end(), ran_it)) continue;
    const LocalSweep& worst = **std::max_element(
        sweeps.begin(), sweeps.end(),
        [&local = local](auto* a, auto* b) { return a->slowdowns.at(local) < b->slowdowns.at(local); });
    if (best && best->worst_slowdown <= worst.slowdowns.at(local)) continue;
    const Subject& subject = worst.advice.subject;
    best = scope;
    best->local = local;
    best->worst_slowdown = worst.slowdowns.at(local);
    best->worst_subject = subject;
    best->worst_size = worst.advice.size_to;
    best->worst_case = fmt::format("{} {} at {} on {}", subject.workload, name_of(subject.type),
                                   short_extent_text(worst.advice.size_to), subject.device_name);
  }
  if (best) advice.portable.push_back(*best);
}

}  // namespace

void advise_on_local_sizes(std::span<const Run> runs, Advice& advice) {
  std::vector<LocalSweep> sweeps;
  for (uint64_t file = 0; file < runs.size(); ++file) {
    for (LocalSweep& sweep : sweeps_of(runs[file], file, advice)) sweeps.push_back(std::move(sweep));
  }
  std::map<std::tuple<uint64_t, std::string, uint64_t>, std::vector<const LocalSweep*>> per_device;
  std::map<uint64_t, std::vector<const LocalSweep*>> everywhere;
  for (const LocalSweep& sweep : sweeps) {
    add_to_ranges(sweep.advice, advice.local_sizes);
    if (sweep.slowdowns.size() < 2) continue;
    const uint64_t dimensions = sweep.advice.best.size();
    per_device[{sweep.advice.subject.file, sweep.advice.subject.device, dimensions}].push_back(&sweep);
    everywhere[dimensions].push_back(&sweep);
  }
  for (const auto& [key, list] : per_device) {
    add_portable(list, {std::get<0>(key), std::get<1>(key), std::get<2>(key)}, advice);
  }
  std::set<std::pair<uint64_t, std::string>> devices;
  for (const auto& [key, list] : per_device) devices.emplace(std::get<0>(key), std::get<1>(key));
  for (const auto& [dimensions, list] : everywhere) {
    const auto swept = [&, &dimensions = dimensions](const auto& device) {
      return per_device.contains({device.first, device.second, dimensions});
    };
    if (std::all_of(devices.begin(), devices.end(), swept))
      add_portable(list, {std::nullopt, "all", dimensions}, advice);
  }
}

}  // namespace clsweep
