#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

struct SummaryStyle {
  bool colour = false;
  bool all_rows = true;  // false: workloads that ran only for their peak get no row of their own
};

// What a run prints when it ends: peaks, a row for each workload and device, failures, warnings and advice.
std::string summary_text(const Run& run, const Advice& advice, const SummaryStyle& style);

// What `clsweep advise` prints.
std::string advice_text(const Advice& advice);

// The main answers, a paragraph for each.
std::string headline_text(const Advice& advice);

// The one place where the devices' ids stand beside their names.
std::string device_legend_text(const Advice& advice);

// Who is faster, as a table.
std::string comparisons_text(const Advice& advice);

// The peaks of the matrix units, with their caveat.
std::string matrix_text(const Advice& advice);
std::string power_text(const Run& run, const Advice& advice);

// The levels of each device's memory, beside its claims.
std::string hierarchy_text(const Advice& advice);

// Only the digits that the interval supports, and ~ if that is wide. `uncertainty` is a share of the value.
std::string figure_text(double value, double uncertainty);

// The same with its unit.
std::string time_text(double seconds, double uncertainty);

// Ridge points, the cost of divergence and the errors of sums, as a table.
std::string findings_text(const Advice& advice);

}  // namespace clsweep
