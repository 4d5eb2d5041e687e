#pragma once

#include <span>
#include <vector>

namespace clsweep {

// A case is "noisy" unless its interval lies within this share of its median,
constexpr double wanted_precision = 0.01;

// and rests on this many samples.
constexpr size_t samples_for_interval = 6;

struct Estimate {
  double median = 0;
  double min = 0;
  double low = 0;
  double high = 0;
  std::vector<double> samples;

  // The farther end of the interval, as a share of the median.
  [[nodiscard]] double uncertainty() const;
  [[nodiscard]] bool precise() const;

  // In another unit, without the samples.
  [[nodiscard]] Estimate scaled(double factor) const {
    return {median * factor, min * factor, low * factor, high * factor};
  }
};

double median_of(std::vector<double> values);

// The mean without the lowest and the highest sixth.
double trimmed_mean_of(std::vector<double> values);

// The standard deviation of two or more values.
double deviation_of(std::span<const double> values);

// The median, with the whole range as its interval until set_interval gives a better one.
Estimate estimate(std::vector<double> samples);

// Whether warm-up times have stopped falling.
bool settled(std::span<const double> times);

// Whether two timings cannot be told apart: their intervals meet, or their medians are within 1%.
bool tied(const Estimate& a, const Estimate& b);

// How many significant digits of `value` an error of `uncertainty` (a share of it) leaves: 2 to 5.
int supported_digits(double value, double uncertainty);

}  // namespace clsweep
