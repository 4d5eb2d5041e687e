#include <fmt/format.h>

#include <cmath>

#include "analysis/advice.hpp"
#include "analysis/plateaus.hpp"
#include "analysis/summary.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

constexpr uint64_t deepest_cache_level = 4;

std::string core_cache_fact(uint64_t level) { return fmt::format("core_l{}_bytes", level); }

// One device's curve, in nanoseconds for a load or for a byte.
struct MeasuredCurve {
  CostCurve costs;
  // Other programs take a share of the caches. The fastest samples show best where those end.
  CostCurve least_costs;
  uint64_t largest_in_memory = 0;

  void add(const Result& result, double cost) {
    const auto keep_least = [&](CostCurve& curve, double value) {
      double& kept = curve.emplace(result.working_set_bytes, value).first->second;
      kept = std::min(kept, value);
    };
    const Estimate& seconds = *result.seconds;
    keep_least(costs, cost);
    keep_least(least_costs, seconds.min > 0 ? cost * seconds.min / seconds.median : cost);
    if (result.regime == Regime::memory)
      largest_in_memory = std::max(largest_in_memory, result.working_set_bytes);
  }

  [[nodiscard]] std::optional<double> typical(uint64_t first, uint64_t last) const {
    std::vector<double> within;
    for (auto at = costs.lower_bound(first); at != costs.upper_bound(last); ++at)
      within.push_back(at->second);
    std::sort(within.begin(), within.end());
    return within.empty() ? std::nullopt : std::optional(within[(within.size() - 1) / 2]);
  }

  [[nodiscard]] std::optional<double> in_memory() const {
    return largest_in_memory > 0 ? std::optional(costs.at(largest_in_memory)) : std::nullopt;
  }

  [[nodiscard]] std::vector<Plateau> caches(const Contrast& contrast, const DeviceInfo& device) const {
    std::vector<Plateau> found = plateaus_of(least_costs, contrast);
    // What is still flat beyond the last cache is memory, and the step after it is the TLB's.
    std::erase_if(found, [&](const Plateau& plateau) {
      const bool beats_memory = !in_memory() || typical(plateau.first, plateau.last) < in_memory();
      return !beats_memory || (device.cache_bytes > 0 && plateau.last > device.cache_bytes);
    });
    return found;
  }
};

// A knee is not known to the byte: this keeps five bits, so that it reads as 46 KiB or 1.25 MiB.
uint64_t rounded_knee(uint64_t bytes) {
  const double unit = std::exp2(std::floor(std::log2(bytes)) - 4);
  return static_cast<uint64_t>(std::round(static_cast<double>(bytes) / unit) * unit);
}

MeasuredCurve curve_of(const Run& run, const std::string& device, Role role) {
  MeasuredCurve curve;
  for (const Result& result : run.results) {
    if (result.spec.device != device || result.spec.role != role || !is_on_a_curve(result)) continue;
    if (const auto ns = ns_per_load(result)) curve.add(result, *ns);
    if (const auto rate = result.gb_per_s(); rate && role == Role::cache_bandwidth)
      curve.add(result, 1 / *rate);
  }
  return curve;
}

std::vector<Level> levels_of(const Run& run, const DeviceInfo& device) {
  const MeasuredCurve loads = curve_of(run, device.id, Role::load_latency);
  const MeasuredCurve reads = curve_of(run, device.id, Role::cache_bandwidth);
  // Latency tells apart caches whose bandwidths are alike. OpenMP has no such curve, and the serial host's
  // is that of the same cores.
  const bool borrows = device.kind == Kind::openmp && !reads.costs.empty();
  std::vector<Plateau> caches =
      (borrows ? curve_of(run, "serial", Role::load_latency) : loads).caches(latency_contrast, device);
  const uint64_t known_to = caches.empty() ? 0 : caches.back().end;
  for (const Plateau& further : reads.caches(bandwidth_contrast, device)) {
    if (further.first > known_to) caches.push_back(further);
  }

  const auto rate = [](std::optional<double> cost) { return cost ? std::optional(1 / *cost) : std::nullopt; };
  std::vector<Level> levels;
  levels.reserve(caches.size() + 1);
  for (const auto& [first, last, end] : caches)
    levels.push_back({rounded_knee(end), loads.typical(first, last), rate(reads.typical(first, last))});
  if (!levels.empty() || loads.in_memory() || reads.in_memory())
    levels.push_back({std::nullopt, loads.in_memory(), rate(reads.in_memory())});
  return levels;
}

void add_claims(const Run& run, const DeviceInfo& device, Hierarchy& hierarchy) {
  const Facts& facts = run.info.conditions;
  for (uint64_t level = 1; device.is_cpu() && level <= deepest_cache_level; ++level) {
    const auto fact = facts.find(core_cache_fact(level));
    if (const auto bytes = fact != facts.end() ? to_unsigned(fact->second) : std::nullopt)
      hierarchy.claimed.push_back({level, *bytes});
  }
  if (!hierarchy.claimed.empty()) {
    hierarchy.claimed_by = "hwloc";
  } else if (device.driver_cache_bytes > 0) {
    hierarchy.claimed = {{std::nullopt, device.driver_cache_bytes}};
    hierarchy.claimed_by = "driver";
  }
}

}  // namespace

Facts core_cache_facts(const DeviceInfo& serial) {
  Facts facts;
  for (const Cache& cache : serial.caches) facts[core_cache_fact(cache.level)] = std::to_string(cache.bytes);
  return facts;
}

void add_hierarchies(const Run& run, uint64_t file, Advice& advice) {
  for (const DeviceInfo& device : select_devices(run.devices, {})) {
    Hierarchy hierarchy{file, device.id, device.shown_name(), levels_of(run, device)};
    if (hierarchy.levels.empty()) continue;
    add_claims(run, device, hierarchy);
    advice.hierarchy.push_back(std::move(hierarchy));
  }
}

}  // namespace clsweep
