// A strategy that sees only a number of points and their costs.
#pragma once

#include <functional>
#include <vector>

namespace clsweep {

// Measures the points in interleaved rounds, drops those that fall clearly behind, and returns the number of
// the cheapest. Each point starts with one cost known. After a few rounds, and a few more while the lead is
// in doubt, `seconds` ends the search.
size_t cheapest_by_elimination(const std::vector<double>& first_costs,
                               const std::function<double(size_t point)>& measure, double seconds);

}  // namespace clsweep
