#include "model/intervals.hpp"

#include <cmath>

namespace clsweep {
namespace {

constexpr double z95 = 1.96;

// The assumed spread counts for as much as this many blocks, so that a few cannot agree by luck.
constexpr double assumption_weight = 1;

// Fitted to repeated runs on two shared machines. A ratio's drift is briefer: its slow part has cancelled.
constexpr double case_drift_seconds = 0.7;
constexpr double ratio_drift_seconds = 0.3;
constexpr double scaling_seconds = 1;

// With a busy loop on every core, a case's best sample took up to 1.7 times its time on the quiet machine.
constexpr double most_slowdown_of_best_sample = 3;

// Student's two-sided 95% quantile, to within 2% from 2 degrees of freedom on, and 8.9 for 1.
double t95(double freedom) { return z95 + 2.37 / freedom + 4.6 / (freedom * freedom); }

// A standard deviation in which one wild block in six counts no more than its neighbour in rank, scaled so as
// to give the error of their trimmed mean (Tukey and McLaughlin).
double spread_of(std::vector<double> logs, double assumed) {
  std::sort(logs.begin(), logs.end());
  const size_t wild = logs.size() / 6;
  const double lowest = logs[wild];
  const double highest = logs[logs.size() - 1 - wild];
  for (double& value : logs) value = std::clamp(value, lowest, highest);
  const auto count = static_cast<double>(logs.size());
  const double seen =
      count < 2 ? 0 : deviation_of(logs) * (count - 1) / (count - 1 - 2 * static_cast<double>(wild));
  return std::sqrt((assumption_weight * assumed * assumed + (count - 1) * seen * seen) /
                   (assumption_weight + count - 1));
}

}  // namespace

// Fitted to repeated runs on shared machines.
Noise noise_of(const Result& result, const DeviceInfo& device, Timer timer) {
  // Neighbours on a shared machine take more of its memory's bandwidth than of anything else.
  if (device.is_cpu())
    return {0.05, 0.01, result.regime == Regime::memory ? 0.04 : 0.025, case_drift_seconds};
  const bool is_brief = *result.wall_seconds < brief_launch_seconds;
  const bool paced_by_host = is_brief || (timer == Timer::wall && result.spec.group == Group::transfer);
  return paced_by_host ? Noise{0.03, 0.02, 0, case_drift_seconds}
                       : Noise{0.003, 0.003, 0, case_drift_seconds};
}

Noise noise_of_ratio(const Noise& a, const Noise& b) {
  return {std::hypot(a.between_blocks, b.between_blocks), std::hypot(a.own, b.own),
          std::abs(a.shared - b.shared), ratio_drift_seconds};
}

// It shows on two cores, and not on sixteen.
double scaling_noise(const DeviceInfo& device, const DeviceInfo& against) {
  const bool few_cores = device.is_cpu() && device.compute_units > 1 && device.compute_units < 8;
  return few_cores && against.kind == Kind::serial ? 0.1 : 0;
}

double margin_within_run(const std::vector<double>& logs, const Noise& noise) {
  const auto count = static_cast<double>(logs.size());
  return t95(assumption_weight + count - 1) * spread_of(logs, noise.between_blocks) / std::sqrt(count);
}

double margin_across_runs(const std::vector<double>& logs, const Noise& noise, double span_seconds) {
  const auto unseen = [&](double lasts) { return std::sqrt(lasts / (lasts + span_seconds)); };
  const double drift = std::hypot(spread_of(logs, noise.between_blocks) * unseen(noise.drift_seconds),
                                  noise.scaling * unseen(scaling_seconds));
  return std::hypot(margin_within_run(logs, noise), z95 * std::hypot(drift, noise.own, noise.shared));
}

double possible_slowdown(const Result& result) {
  if (!result.disturbed) return 0;
  return std::log(most_slowdown_of_best_sample * result.seconds->median / result.seconds->min);
}

void set_interval(Result& result, const DeviceInfo& device) {
  std::vector<double> logs = result.blocks->seconds;
  for (double& value : logs) value = std::log(value);
  const double margin =
      margin_across_runs(logs, noise_of(result, device, *result.timer), result.blocks->span_seconds);
  Estimate& seconds = *result.seconds;
  seconds.low = seconds.median * std::exp(-std::max(margin, possible_slowdown(result)));
  seconds.high = seconds.median * std::exp(margin);
}

}  // namespace clsweep
