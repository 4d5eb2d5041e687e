#include <fmt/format.h>

#include "analysis/summary.hpp"
#include "cli/summary_text.hpp"
#include "cli/text_table.hpp"
#include "model/text.hpp"

namespace clsweep {

std::string power_text(const Run& run, const Advice& advice) {
  TextTable table({"device", "peak", ".watts", ".rate per watt", "unit"}, 2);
  table.may_group_by({0});
  bool has_cpu = false;
  bool has_matrix = false;
  for (const Peaks& peaks : peaks_of(run)) {
    for (const Result* result : working_peaks(peaks)) {
      const Case& spec = result->spec;
      const bool moves_bytes = spec.role == Role::memory;
      const auto watts = result->metrics.find("watts");
      const auto per_watt = result->metrics.find(moves_bytes ? "gb_per_s_per_watt" : "gops_per_watt");
      if (watts == result->metrics.end() || per_watt == result->metrics.end()) continue;
      has_matrix |= spec.role == Role::matrix_units;
      has_cpu |= peaks.device->is_cpu();
      const char* kind = spec.role == Role::matrix_units ? " matrix"
                         : spec.role == Role::packed_dot ? " dot"
                                                         : "";
      table.add({advice.label(0, spec.device),
                 moves_bytes ? "memory" : fmt::format("{}{}", name_of(spec.type), kind),
                 significant(watts->second, 3), significant(per_watt->second, 3),
                 moves_bytes           ? "GB/s"
                 : is_float(spec.type) ? "GFLOPS"
                                       : "GOP/s"});
    }
  }
  return section(
      "Power", table,
      fmt::format(
          "Each of these ran again without a break, which can be slower than its peak. The watts and the "
          "rate are both from that time.{}{}\n",
          has_matrix ? " On real data the matrix units draw more, and do less for each watt." : "",
          has_cpu ? " A CPU's watts are those of all its packages, idle cores included." : ""));
}

}  // namespace clsweep
