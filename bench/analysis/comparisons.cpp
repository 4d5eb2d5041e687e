#include "analysis/comparisons.hpp"

#include <cmath>

#include "analysis/summary.hpp"
#include "analysis/tuning.hpp"
#include "model/intervals.hpp"

namespace clsweep {
namespace {

constexpr double least_difference = 0.05;
constexpr double tie_within = 0.15;

// Cases that were measured apart also differ by however the machine drifted in between. On shared machines
// that was some eight times what their own samples showed, and up to 35%.
constexpr double drift_per_margin = 8;
constexpr double least_drift = 0.03;
constexpr double most_drift = 0.35;

// In repeated runs, the odd one lay up to half a margin and 2% outside its interval. So that it does not name
// the wrong winner of a close race, an interval that ends near 1 is stretched on that side.
double stretched_towards_one(double margin, double distance) {
  const double for_odd_runs = 1.5 * margin + 0.02;
  return distance > margin && distance < for_odd_runs ? for_odd_runs : margin;
}

double wall_cost_of(const Result& result) { return cost_of(result, *result.wall_seconds); }

// The wall time borrows the interval of the case's own clock.
double unpaired_margin(const Result& a, const Result& b) {
  const auto own = [](const Result& result) {
    const Estimate& seconds = *result.seconds;
    const double margin =
        seconds.low > 0 ? std::log(std::max(seconds.high, seconds.median) / seconds.low) / 2 : 0;
    return seconds.samples.size() == 1 || result.spec.dropped_early() ? std::max(margin, most_drift) : margin;
  };
  const double sampling = std::hypot(own(a), own(b));
  return std::hypot(sampling, std::clamp(drift_per_margin * sampling, least_drift, most_drift));
}

Comparison compare(const Run& run, uint64_t file, const Result& side, const Result& other) {
  const DeviceInfo& device = run.device(side.spec.device);
  const DeviceInfo& against = run.device(other.spec.device);
  const std::vector<double> logs = paired_logs(side, other, Timer::wall);
  const bool paired = !logs.empty();
  const double ratio = paired ? std::exp(trimmed_mean_of(logs)) : wall_cost_of(other) / wall_cost_of(side);
  double below = unpaired_margin(side, other);
  double above = below;
  if (paired) {
    Noise noise = noise_of_ratio(noise_of(side, device, Timer::wall), noise_of(other, against, Timer::wall));
    noise.scaling = scaling_noise(device, against);
    const double margin =
        margin_across_runs(logs, noise, std::min(side.blocks->span_seconds, other.blocks->span_seconds));
    below = stretched_towards_one(margin, std::log(ratio));
    above = stretched_towards_one(margin, -std::log(ratio));
  }
  // Other programs only ever slow a case, and may slow one side far more than the other.
  const double low = ratio * std::exp(-std::max(below, possible_slowdown(other)));
  const double high = ratio * std::exp(std::max(above, possible_slowdown(side)));
  return {file, side.spec, other.spec, ratio, low, high, verdict_of(ratio, low, high), paired};
}

const Result* least_wall(const std::vector<const Result*>& results) {
  return *std::min_element(results.begin(), results.end(),
                           [](auto* a, auto* b) { return wall_cost_of(*a) < wall_cost_of(*b); });
}

}  // namespace

Verdict verdict_of(double ratio, double low, double high) {
  if (low > 1 && ratio >= 1 + least_difference) return Verdict::faster;
  if (high < 1 && 1 / ratio >= 1 + least_difference) return Verdict::slower;
  return low >= 1 - tie_within && high <= 1 + tie_within ? Verdict::tie : Verdict::unknown;
}

std::vector<double> paired_logs(const Result& a, const Result& b, Timer timer) {
  if (!a.blocks || !b.blocks) return {};
  const auto cost = [&](const Result& result, size_t block) {
    return cost_of(result,
                   (timer == Timer::wall ? result.blocks->wall_seconds : result.blocks->seconds)[block]);
  };
  const auto& ours = a.blocks->rounds;
  const auto& theirs = b.blocks->rounds;
  std::vector<double> logs;
  for (size_t block = 0; block < ours.size(); ++block) {
    const auto found = std::lower_bound(theirs.begin(), theirs.end(), ours[block]);
    if (found == theirs.end() || *found != ours[block] || *found == BlockTimes::no_round) continue;
    logs.push_back(std::log(cost(b, static_cast<size_t>(found - theirs.begin())) / cost(a, block)));
  }
  if (2 * logs.size() < std::min(ours.size(), theirs.size())) logs.clear();
  return logs;
}

std::vector<Comparison> comparisons_of(const Run& run, uint64_t file) {
  std::vector<std::string> order;
  for (const DeviceInfo& device : select_devices(run.devices, {})) order.push_back(device.id);

  // Each device's search tries macros of its own, so winner stands against winner.
  const bool searched = was_searched(run);
  const auto best_of = searched ? winner_among : least_wall;
  const auto problem_of = [&](const Case& c) {
    return std::tuple(c.compared_workload(), c.type, c.size,
                      searched ? without_macros(c.params) : c.compared_params());
  };

  std::map<std::pair<decltype(problem_of({})), std::string>, const Result*> best;
  const auto rival = [&](const Case& c) { return std::tuple(problem_of(c), c.device, c.twin); };
  for (const auto& results : grouped(run, rival)) {
    const Case& spec = results[0]->spec;
    if (!spec.twin) best[{problem_of(spec), spec.device}] = best_of(results);
  }

  std::vector<Comparison> comparisons;
  const auto side = [&](const Case& c) {
    return std::tuple(c.device, c.workload, c.type, searched ? without_macros(c.params) : c.params, c.size);
  };
  for (const auto& results : grouped(run, side)) {
    const Result& ours = *best_of(results);
    for (auto other = std::find(order.begin(), order.end(), ours.spec.device) + 1; other < order.end();
         ++other) {
      const auto theirs = best.find({problem_of(ours.spec), *other});
      if (theirs != best.end()) comparisons.push_back(compare(run, file, ours, *theirs->second));
    }
  }
  return comparisons;
}

}  // namespace clsweep
