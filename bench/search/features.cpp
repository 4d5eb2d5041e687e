#include "search/features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/text.hpp"

namespace clsweep {
namespace {

// The weights of the kinds of feature.
constexpr float switch_weight = 0.28F;
constexpr float magnitude_weight = 0.45F;
constexpr float identity_weight = 0.025F;
constexpr float power_of_two_weight = 0.3F;
constexpr float alignment_weight = 0.12F;

// Hardware favours powers of two, though less so among small counts, and the best value is often the least or
// the greatest. Trials that say otherwise outweigh this.
constexpr float uneven_handicap = 0.9F;
constexpr float small_uneven_handicap = 0.12F;
constexpr double extreme_advantage = 0.05;

// With more axes than this each matters less, or no two points would seem alike.
constexpr float axes_at_full_weight = 10;

// A number for each of an axis's values, where it has one.
using Readings = std::vector<std::optional<double>>;

// One for a number, several for a shape such as 16x4, none for a word.
std::vector<double> sides_in(std::string_view value) {
  if (const auto number = to_double(value.substr(0, value.find_last_not_of("fFuUlL") + 1))) return {*number};
  std::vector<double> sides;
  for (const std::string& part : split(value, 'x')) {
    const uint64_t side = to_unsigned(part).value_or(0);
    if (side == 0) return {};
    sides.push_back(static_cast<double>(side));
  }
  return sides;
}

std::vector<double> distinct_readings(const Readings& readings) {
  std::vector<double> sorted;
  for (const auto& reading : readings) {
    if (reading) sorted.push_back(*reading);
  }
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  return sorted;
}

class AxisReader {
 public:
  AxisReader(Features& features, size_t axis) : features_(features), axis_(axis) {}

  void read(const std::vector<std::string>& values) {
    std::vector<std::vector<double>> sides(values.size());
    std::transform(values.begin(), values.end(), sides.begin(), sides_in);
    size_t dimensions = 0;
    for (const auto& shape : sides) dimensions = std::max(dimensions, shape.size());

    Readings products(values.size());
    for (size_t d = 0; d < dimensions; ++d) {
      Readings readings(values.size());
      for (size_t at = 0; at < values.size(); ++at) {
        if (sides[at].empty()) continue;
        readings[at] = d < sides[at].size() ? sides[at][d] : 1;
        products[at] = products[at].value_or(1) * *readings[at];
      }
      add_numbers(readings, true);
    }
    if (dimensions > 1) add_numbers(products, false);

    // Each word is a kind of its own, and the numbers together are one.
    std::vector<float> kinds(values.size());
    for (size_t at = 0; at < values.size(); ++at)
      kinds[at] = sides[at].empty() ? static_cast<float>(at + 1) : 0;
    add(switch_weight, std::move(kinds));
  }

 private:
  void add(float weight, std::vector<float> levels) {
    if (std::adjacent_find(levels.begin(), levels.end(), std::not_equal_to()) != levels.end())
      features_.all.push_back({axis_, weight, std::move(levels)});
  }

  // From 0 to 1, with the words in the middle.
  static std::vector<float> levels_of(const Readings& readings,
                                      const std::function<double(double)>& measure) {
    Readings measured;
    for (const auto& reading : readings) measured.push_back(reading ? measure(*reading) : reading);
    const std::vector<double> range = distinct_readings(measured);
    std::vector<float> levels(readings.size(), 0.5F);
    for (size_t at = 0; at < levels.size() && range.size() > 1; ++at) {
      if (measured[at])
        levels[at] = static_cast<float>((*measured[at] - range[0]) / (range.back() - range[0]));
    }
    return levels;
  }

  void add_numbers(const Readings& readings, bool with_handicap) {
    const std::vector<double> sorted = distinct_readings(readings);
    if (sorted.size() < 2) return;
    const auto rank = [&](double number) {
      return static_cast<double>(std::lower_bound(sorted.begin(), sorted.end(), number) - sorted.begin());
    };
    const auto last = static_cast<double>(sorted.size() - 1);
    const bool counts = std::all_of(sorted.begin(), sorted.end(), [](double number) {
      return number >= 1 && number < 0x1p53 && number == std::floor(number);
    });
    const auto uneven = [](double count) {
      return std::has_single_bit(static_cast<uint64_t>(count)) ? 0 : 1;
    };
    for (size_t at = 0; at < readings.size() && with_handicap; ++at) {
      const double number = readings[at].value_or(0);
      float& handicap = features_.handicaps[axis_][at];
      if (!readings[at]) continue;
      if (counts && uneven(number) != 0) handicap += number < 8 ? small_uneven_handicap : uneven_handicap;
      handicap -= static_cast<float>(extreme_advantage * std::pow(2 * rank(number) / last - 1, 2));
    }
    if (sorted.size() == 2) return add(switch_weight, levels_of(readings, rank));

    add(magnitude_weight, levels_of(readings, [&](double number) {
          const double by_rank = rank(number) / last;
          return counts ? by_rank + std::log(number / sorted[0]) / std::log(sorted.back() / sorted[0])
                        : by_rank;
        }));
    std::vector<float> identities(readings.size(), -1);
    for (size_t at = 0; at < readings.size(); ++at) {
      if (readings[at]) identities[at] = static_cast<float>(rank(*readings[at]));
    }
    add(identity_weight, std::move(identities));
    if (!counts || std::none_of(sorted.begin(), sorted.end(), uneven)) return;
    add(power_of_two_weight, levels_of(readings, uneven));
    add(alignment_weight,
        levels_of(readings, [](double count) { return std::countr_zero(static_cast<uint64_t>(count)); }));
  }

  Features& features_;
  size_t axis_;
};

}  // namespace

Features::Features(const std::vector<Axis>& axes) {
  float varying = 0;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    handicaps.emplace_back(axes[axis].values.size());
    AxisReader(*this, axis).read(axes[axis].values);
    if (axes[axis].values.size() > 1) ++varying;
  }
  for (Feature& feature : all) feature.weight *= std::min(1.0F, axes_at_full_weight / varying);
}

float Features::handicap(const Point& point) const {
  float sum = 0;
  for (size_t axis = 0; axis < point.size(); ++axis) sum += handicaps[axis][point[axis]];
  return sum;
}

}  // namespace clsweep
