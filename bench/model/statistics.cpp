#include "model/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clsweep {
namespace {

double sorted_median(const std::vector<double>& sorted) {
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

// How many of n sorted samples can be dropped from each end so that the rest span the true median with
// 95% certainty. The number of samples below the median is binomial(n, 1/2).
size_t droppable(size_t n) {
  const auto count = static_cast<double>(n);
  double log_term = -count * std::log(2.0);
  double tail = 0;
  for (size_t below = 0;; ++below) {
    tail += std::exp(log_term);
    if (tail > 0.025) return below == 0 ? 0 : below - 1;
    log_term += std::log((count - static_cast<double>(below)) / static_cast<double>(below + 1));
  }
}

}  // namespace

double Estimate::uncertainty() const { return std::max(high - median, median - low) / median; }

bool Estimate::precise() const {
  return samples.size() >= samples_for_interval && uncertainty() <= wanted_precision;
}

double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return sorted_median(values);
}

double deviation_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1));
}

Estimate estimate(std::vector<double> samples) {
  std::vector<double> sorted = samples;
  std::sort(sorted.begin(), sorted.end());
  const size_t dropped = droppable(sorted.size());
  return {.median = sorted_median(sorted),
          .min = sorted.front(),
          .low = sorted[dropped],
          .high = sorted[sorted.size() - 1 - dropped],
          .samples = std::move(samples)};
}

bool settled(std::span<const double> times) {
  if (times.size() < 3) return false;
  const double earlier = *std::min_element(times.begin(), times.end() - 2);
  return std::min(times[times.size() - 1], times[times.size() - 2]) > 0.98 * earlier;
}

bool tied(const Estimate& a, const Estimate& b) {
  const bool intervals_meet = a.low <= b.high && b.low <= a.high;
  return intervals_meet || std::abs(a.median - b.median) <= wanted_precision * std::min(a.median, b.median);
}

int supported_digits(double value, double uncertainty) {
  if (!(value > 0 && uncertainty > 0)) return 5;
  const double digits = std::floor(std::log10(value)) - std::floor(std::log10(value * uncertainty)) + 1;
  return static_cast<int>(std::clamp(digits, 2.0, 5.0));
}

}  // namespace clsweep
