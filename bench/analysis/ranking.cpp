#include "analysis/ranking.hpp"

#include <cmath>

#include "analysis/comparisons.hpp"
#include "analysis/summary.hpp"
#include "model/intervals.hpp"

namespace clsweep {
namespace {

// A tie is read as "as good", so erratic blocks must not earn one for a case that is far behind.
constexpr double most_tied_slowdown = 1.25;

}  // namespace

std::vector<const Result*> contenders_among(std::vector<const Result*> results) {
  const auto is_dropped = [](const Result* result) { return result->spec.dropped_early(); };
  if (!std::all_of(results.begin(), results.end(), is_dropped)) std::erase_if(results, is_dropped);
  return results;
}

std::vector<Ranked> ranking(const std::vector<const Result*>& results) {
  const bool one_clock = std::all_of(results.begin(), results.end(),
                                     [&](const Result* r) { return r->timer == results[0]->timer; });
  std::vector<Ranked> ranked;
  for (const Result* result : results) {
    const Estimate& seconds = *result->seconds;
    const double scale = cost_of(*result, one_clock ? 1 : *result->wall_seconds / seconds.median);
    ranked.push_back({result, seconds.scaled(scale)});
  }
  // A GPU's timer is coarse enough for equal times, and then the one that was audited must stay the winner.
  const auto rank = [](const Ranked& entry) { return std::pair(entry.cost.median, !entry.result->audit); };
  std::stable_sort(ranked.begin(), ranked.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
  return ranked;
}

// Cases that were sampled side by side are told apart by their paired blocks, since a case's own interval
// also allows for what moves all of them alike. The margin is widened as if two intervals had to meet: the
// best of several is partly lucky.
bool is_tied(const Ranked& a, const Ranked& b, const DeviceInfo& device) {
  const Timer timer =
      a.result->timer == b.result->timer ? a.result->timer.value_or(Timer::wall) : Timer::wall;
  const std::vector<double> logs = paired_logs(*a.result, *b.result, timer);
  if (logs.empty() || a.result->disturbed || b.result->disturbed) return tied(a.cost, b.cost);
  const Noise noise = noise_of_ratio(noise_of(*a.result, device, timer), noise_of(*b.result, device, timer));
  const double margin = std::sqrt(2.0) * margin_within_run(logs, noise);
  return std::abs(trimmed_mean_of(logs)) <=
         std::clamp(margin, wanted_precision, std::log(most_tied_slowdown));
}

}  // namespace clsweep
