#include "runner/tuning.hpp"

#include "runner/worker_link.hpp"

namespace clsweep {

void Tuning::require_time() const {
  if (interrupt_signal() != 0 || seconds_left() < 0) throw Stopped();
}

std::optional<double> launch_cost_of(const Result& result) {
  if (!result.ok() || result.timer != Timer::event) return std::nullopt;
  return std::max(*result.wall_seconds - result.seconds->median, 0.0);
}

double time_in_trial(const Result& result, double launch_cost) {
  constexpr double least_share_of_wall = 0.05;
  const double seconds = result.spec.trial ? result.spec.trial->seconds.value_or(result.seconds->median)
                                           : result.seconds->median;
  if (result.timer == Timer::event || !result.spec.dropped_early()) return seconds;
  return std::max(seconds - launch_cost, least_share_of_wall * seconds);
}

std::vector<std::vector<Result*>> rivals_in(Run& run) {
  std::map<std::tuple<std::string, Extent, bool>, std::vector<Result*>> by_setting;
  for (Result& result : run.results) {
    if (result.ok())
      by_setting[{result.spec.device, result.spec.size, result.spec.cold()}].push_back(&result);
  }
  std::vector<std::vector<Result*>> groups;
  groups.reserve(by_setting.size());
  for (auto& [setting, rivals] : by_setting) groups.push_back(std::move(rivals));
  return groups;
}

}  // namespace clsweep
