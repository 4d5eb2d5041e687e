#include "search/elimination.hpp"

#include <algorithm>

#include "model/statistics.hpp"
#include "model/timing.hpp"

namespace clsweep {
namespace {

constexpr size_t early_rounds = 4;
constexpr size_t most_rounds = 40;

// How far behind the lead a point's best cost may be: loosely in the early rounds, which are noisy.
constexpr double early_margin = 1.2;
constexpr double late_margin = 1.03;

struct Point {
  size_t number;
  std::vector<double> costs;

  [[nodiscard]] double best() const { return *std::min_element(costs.begin(), costs.end()); }

  // With few rounds the slowest, so that one launch that the driver dropped cannot set the pace.
  [[nodiscard]] double typical() const {
    return costs.size() < 3 ? *std::max_element(costs.begin(), costs.end()) : median_of(costs);
  }
};

}  // namespace

size_t cheapest_by_elimination(const std::vector<double>& first_costs,
                               const std::function<double(size_t)>& measure, double seconds) {
  std::vector<Point> points(first_costs.size());
  for (size_t number = 0; number < points.size(); ++number) points[number] = {number, {first_costs[number]}};
  const auto leader = [&]() -> const Point& {
    return *std::min_element(points.begin(), points.end(),
                             [](auto& a, auto& b) { return a.typical() < b.typical(); });
  };
  const Stopwatch watch;
  for (size_t round = 2; points.size() > 1 && round <= most_rounds; ++round) {
    if (round > early_rounds && watch.seconds() >= seconds) break;
    for (Point& point : points) point.costs.push_back(measure(point.number));
    const double limit = leader().typical() * (round <= early_rounds ? early_margin : late_margin);
    std::erase_if(points, [&](const Point& point) { return point.best() > limit; });
  }
  return leader().number;
}

}  // namespace clsweep
