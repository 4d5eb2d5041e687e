#include "model/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clsweep {

double Estimate::uncertainty() const { return std::max(high - median, median - low) / median; }

bool Estimate::precise() const {
  return samples.size() >= samples_for_interval && uncertainty() <= wanted_precision;
}

double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double trimmed_mean_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const ptrdiff_t wild = std::ssize(values) / 6;
  return std::accumulate(values.begin() + wild, values.end() - wild, 0.0) /
         static_cast<double>(std::ssize(values) - 2 * wild);
}

double deviation_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1));
}

Estimate estimate(std::vector<double> samples) {
  const auto [least, most] = std::minmax_element(samples.begin(), samples.end());
  Estimate found{.median = median_of(samples), .min = *least, .low = *least, .high = *most};
  found.samples = std::move(samples);
  return found;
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
