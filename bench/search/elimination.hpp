// A strategy that sees only a number of points and their costs.
#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace clsweep {

// Measures the points in interleaved rounds, drops those that fall clearly behind, and returns the number of
// the cheapest. Each point starts with one cost known. After a few rounds, and a few more while the lead is
// in doubt, `seconds` ends the search.
size_t cheapest_by_elimination(const std::vector<double>& first_costs,
                               const std::function<double(size_t point)>& measure, double seconds);

// For points that are measured one after another: whether these times, each that of one launch, say enough
// about one that has taken `spent_seconds`. `lead` is the best time so far.
bool is_screened(const std::vector<double>& times, double spent_seconds, std::optional<double> lead);

}  // namespace clsweep
