#include "analysis/plateaus.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

namespace clsweep {
namespace {

// A knee in a wider gap between samples could be more than a factor of two from where it is put.
constexpr double widest_gap = 4;

// However far away the next level is, this one has ended when the cost has doubled.
constexpr double most_rise_at_knee = 2;

struct CurvePoint {
  double bytes;
  double cost;
};
using Stretch = std::span<const CurvePoint>;

// At most eight in a doubling, which bounds the work below however many sizes were run.
std::vector<CurvePoint> thinned(const CostCurve& curve) {
  std::vector<CurvePoint> points;
  for (const auto& [bytes, cost] : curve) {
    const auto size = static_cast<double>(bytes);
    if (points.empty() || size > points.back().bytes * std::exp2(1.0 / 8)) points.push_back({size, cost});
  }
  return points;
}

// A larger array is never faster. The points that contradict most others go, and of two the slower, since
// other programs only slow a case. For the same reason, what ripple is left is levelled downwards.
std::vector<CurvePoint> rising(std::vector<CurvePoint> points, double tolerance) {
  while (!points.empty()) {
    std::vector<size_t> conflicts(points.size());
    for (size_t large = 0; large < points.size(); ++large) {
      for (size_t small = 0; small < large; ++small) {
        if (points[small].cost <= tolerance * points[large].cost) continue;
        ++conflicts[small];
        ++conflicts[large];
      }
    }
    const auto worst = std::max_element(conflicts.begin(), conflicts.end());
    if (*worst == 0) break;
    // Of two neighbours that contradict only each other, either could move a knee. If they can be spared,
    // both go.
    const auto at = points.begin() + (worst - conflicts.begin());
    const bool both = *worst == 1 && at != points.begin() && points.end() - at > 2 && worst[1] == 1 &&
                      at[2].bytes <= widest_gap * at[-1].bytes;
    points.erase(at, at + (both ? 2 : 1));
  }
  for (size_t at = points.size(); at > 1; --at)
    points[at - 2].cost = std::min(points[at - 2].cost, points[at - 1].cost);
  return points;
}

// The widest flat stretch, and then those on either side of it. Each spans a doubling or more.
void add_flat_stretches(Stretch points, double flat, std::vector<Stretch>& found) {
  const auto merit = [](Stretch s) {
    return std::pair(s.back().bytes / s.front().bytes, s.front().cost / s.back().cost);
  };
  Stretch best;
  for (size_t first = 0, end = 0; first < points.size(); ++first) {
    while (end < points.size() && points[end].cost <= flat * points[first].cost) ++end;
    const Stretch stretch = points.subspan(first, end - first);
    if (best.empty() || merit(stretch) > merit(best)) best = stretch;
  }
  if (best.empty() || merit(best).first < 2) return;
  add_flat_stretches({points.data(), best.data()}, flat, found);
  found.push_back(best);
  add_flat_stretches({&best.back() + 1, &points.back() + 1}, flat, found);
}

double typical_cost(Stretch stretch) { return stretch[(stretch.size() - 1) / 2].cost; }

bool are_two_levels(Stretch near, Stretch far, const Contrast& contrast) {
  if (typical_cost(far) < contrast.apart * typical_cost(near)) return false;
  for (const CurvePoint* from = &near.back(); from < far.data(); ++from) {
    const CurvePoint* to = from + 1;
    while (to < far.data() && (to + 1)->bytes <= 4 * from->bytes) ++to;
    if (to->cost >= contrast.steep * from->cost) return true;
  }
  return false;
}

// Where the curve is halfway to the next level, with both axes logarithmic.
std::optional<double> knee_between(Stretch near, Stretch far) {
  const double top = near.back().cost;
  const double halfway =
      std::clamp(std::sqrt(typical_cost(near) * far.front().cost), top, most_rise_at_knee * top);
  const CurvePoint& above =
      *std::find_if(&near.back() + 1, far.data(), [&](auto& point) { return point.cost > halfway; });
  const CurvePoint& below = *(&above - 1);
  if (above.bytes > widest_gap * below.bytes) return std::nullopt;
  const double share = std::log(halfway / below.cost) / std::log(above.cost / below.cost);
  const double knee = below.bytes * std::pow(above.bytes / below.bytes, share);
  return std::clamp(knee, above.bytes / 2, 2 * below.bytes);
}

}  // namespace

std::vector<Plateau> plateaus_of(const CostCurve& curve, const Contrast& contrast) {
  const std::vector<CurvePoint> points = rising(thinned(curve), contrast.flat);
  std::vector<Stretch> stretches;
  add_flat_stretches(points, contrast.flat, stretches);
  if (stretches.empty()) return {};
  // A rise after the last plateau shows its end too. It takes two points, since one could be an outlier.
  const CurvePoint* sure = &points.back() - 1;
  if (sure > &stretches.back().back()) stretches.emplace_back(sure, 1);

  std::vector<Plateau> plateaus;
  Stretch level = stretches[0];
  for (const Stretch next : std::span(stretches).subspan(1)) {
    if (!are_two_levels(level, next, contrast)) {
      level = {level.data(), &next.back() + 1};
      continue;
    }
    if (const auto knee = knee_between(level, next)) {
      plateaus.push_back({static_cast<uint64_t>(level.front().bytes),
                          static_cast<uint64_t>(level.back().bytes), static_cast<uint64_t>(*knee)});
    }
    level = next;
  }
  return plateaus;
}

}  // namespace clsweep
