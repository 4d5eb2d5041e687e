#include "search/elimination.hpp"

#include <algorithm>
#include <array>

#include "model/statistics.hpp"
#include "model/timing.hpp"

namespace clsweep {
namespace {

constexpr size_t most_rounds = 40;

// How far behind the lead a point's best cost may be after rounds 2, 3, 4 and every later one. The first cost
// may include a compilation, and on a shared machine a launch now and then takes up to twice as long.
constexpr std::array margins = {2.0, 1.3, 1.2, 1.03};
constexpr size_t early_rounds = margins.size();

// Where some cost was this much below the leader's typical one, such launches may have decided the lead. The
// search then goes on past its time, but not for long: a launch that the driver dropped looks the same.
constexpr double doubtful_ratio = 1.2;
constexpr size_t rounds_in_doubt = 8;

struct Contender {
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
  std::vector<Contender> points(first_costs.size());
  for (size_t number = 0; number < points.size(); ++number) points[number] = {number, {first_costs[number]}};
  const auto leader = [&]() -> const Contender& {
    return *std::min_element(points.begin(), points.end(),
                             [](auto& a, auto& b) { return a.typical() < b.typical(); });
  };
  const auto in_doubt = [&] {
    const double lead = leader().typical();
    return std::any_of(points.begin(), points.end(),
                       [&](const Contender& point) { return point.best() * doubtful_ratio < lead; });
  };
  const Stopwatch watch;
  for (size_t round = 2; points.size() > 1 && round <= most_rounds; ++round) {
    const bool owed = round <= early_rounds || (round <= rounds_in_doubt && in_doubt());
    if (!owed && watch.seconds() >= seconds) break;
    for (Contender& point : points) point.costs.push_back(measure(point.number));
    const double limit = leader().typical() * margins[std::min(round - 2, margins.size() - 1)];
    std::erase_if(points, [&](const Contender& point) { return point.best() > limit; });
  }
  return leader().number;
}

bool is_screened(const std::vector<double>& times, double spent_seconds, std::optional<double> lead) {
  // A first time must be twice as far behind as two, and brief samples cost less than a wrong verdict.
  constexpr double hopeless_margin = 2 * margins[0];
  constexpr double cheap_seconds = 0.01;
  constexpr double long_seconds = 0.1;
  constexpr size_t fewest_that_contend = 3;
  constexpr size_t most = 7;
  const size_t count = times.size();
  if (count >= most || (count >= fewest_that_contend && spent_seconds > long_seconds)) return true;
  if (!lead || (count < fewest_that_contend && spent_seconds < cheap_seconds)) return false;
  const double margin = count == 1 ? hopeless_margin : margins[count == 2 ? 0 : 1];
  return *std::min_element(times.begin(), times.end()) > margin * *lead;
}

}  // namespace clsweep
