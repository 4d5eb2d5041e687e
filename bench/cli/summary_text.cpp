#include "cli/summary_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <set>

#include "analysis/summary.hpp"
#include "analysis/wording.hpp"
#include "cli/text_table.hpp"
#include "cli/tuning_text.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

// A figure that is not known to within this share of itself is marked with ~.
constexpr double rough_above = 0.1;

std::string figure(const Result& result, std::optional<double> value) {
  return value ? figure_text(*value, result.seconds->uncertainty()) : "";
}

std::string margin_of(const Result& result) { return margin_text(result.seconds->uncertainty()); }

std::string bandwidth(const Result* result) {
  return result != nullptr ? figure(*result, result->gb_per_s()) : "";
}
std::string arithmetic(const Result* result) {
  return result != nullptr ? figure(*result, result->gops()) : "";
}

std::string time_of(const Result* result) {
  return result != nullptr ? time_text(result->seconds->median, result->seconds->uncertainty()) : "";
}

std::string load_time(const Result* result) {
  return ns_per_load(*result) ? figure(*result, ns_per_load(*result)) + " ns" : "";
}

std::string peak_cell(std::string (*text_of)(const Result*), const Result* result) {
  return result != nullptr ? text_of(result) + " " + margin_of(*result) : "";
}

std::string share_of_peaks(const Peaks& peaks, const Result* f32) {
  const auto& theoretical = peaks.device->theoretical;
  if (!theoretical) return "";
  std::string text;
  const auto add = [&](std::optional<double> measured, std::optional<double> limit, const char* unit) {
    if (!measured || !limit) return;
    text += fmt::format("{}{:.0f}% of {:.0f} {}", text.empty() ? "" : " and ", 100 * *measured / *limit,
                        *limit, unit);
  };
  if (peaks.memory != nullptr) add(peaks.memory->gb_per_s(), theoretical->gb_per_s, "GB/s");
  if (f32 != nullptr) add(f32->gops(), theoretical->gflops_f32, "f32 GFLOPS");
  return text.empty() ? ""
                      : fmt::format("{} reaches {} ({}).\n", peaks.device->id, text, theoretical->source);
}

std::string peaks_text(const Run& run) {
  TextTable table({"device", "name", ">f32 GFLOPS", ">f64 GFLOPS", ">f16 GFLOPS", ">i32 GOP/s",
                   ">memory GB/s", ">up GB/s", ">down GB/s", ">latency"});
  std::string shares;
  for (Peaks& peaks : peaks_of(run)) {
    auto& by_type = peaks.arithmetic;
    std::string name = peaks.device->shown_name();
    if (name.size() > 44) name = name.substr(0, 41) + "...";
    table.add({peaks.device->id, name, peak_cell(arithmetic, by_type[Type::f32]),
               peak_cell(arithmetic, by_type[Type::f64]), peak_cell(arithmetic, by_type[Type::f16]),
               peak_cell(arithmetic, by_type[Type::i32]), peak_cell(bandwidth, peaks.memory),
               peak_cell(bandwidth, peaks.upload), peak_cell(bandwidth, peaks.download),
               peak_cell(time_of, peaks.latency)});
    shares += share_of_peaks(peaks, by_type[Type::f32]);
  }
  return table.empty() ? "" : table.text() + shares + "\n";
}

// Those for which the table above has no room.
std::string further_peaks_text(const Run& run) {
  TextTable table({"device", ">i8 GOP/s", ">i16 GOP/s", ">i64 GOP/s", ">i8 dot GOP/s", ">both ways GB/s",
                   ">memory latency"});
  for (Peaks& peaks : peaks_of(run)) {
    auto& by_type = peaks.arithmetic;
    const std::vector<std::string> cells = {peaks.device->id,
                                            peak_cell(arithmetic, by_type[Type::i8]),
                                            peak_cell(arithmetic, by_type[Type::i16]),
                                            peak_cell(arithmetic, by_type[Type::i64]),
                                            peak_cell(arithmetic, peaks.packed_dot),
                                            peak_cell(bandwidth, peaks.both_ways),
                                            peak_cell(load_time, peaks.memory_latency)};
    if (std::any_of(cells.begin() + 1, cells.end(), [](auto& cell) { return !cell.empty(); }))
      table.add(cells);
  }
  return table.empty() ? "" : table.text() + "\n";
}

// Memory alone is among the peaks already.
bool shows_a_cache(const Advice& advice) {
  return std::any_of(advice.hierarchy.begin(), advice.hierarchy.end(),
                     [](const Hierarchy& hierarchy) { return hierarchy.levels[0].bytes.has_value(); });
}

std::string rows_text(const Run& run, const SummaryStyle& style) {
  TextTable table({"workload", "type", "device", ">size", "regime", "form", ">GB/s", ">GFLOPS", ">GOP/s",
                   ">time", ">margin", ">best local"});
  std::set<std::string> caveats;
  for (const SummaryRow& row : summary_rows(run)) {
    const Result& result = *row.fastest;
    const Case& spec = result.spec;
    // When only the peaks were asked for, the table above has said it all.
    const bool only_a_peak = spec.group != Group::basic && spec.group != Group::user && !spec.cold() &&
                             !spec.params.contains("threads");
    if (only_a_peak && !style.all_rows) continue;
    // The matrix units have a table of their own.
    if (spec.role == Role::matrix_units && spec.params.empty()) continue;
    if (const std::string caveat = caveat_of(result); !caveat.empty())
      caveats.insert(printable(spec.workload + ": " + caveat) + "\n");
    const bool is_integer = !is_float(spec.type);
    table.add({trim(spec.workload + " " + params_text(row.params)), std::string(name_of(spec.type)),
               spec.device, short_extent_text(spec.size),
               result.regime ? std::string(name_of(*result.regime)) : "", std::string(name_of(spec.variant)),
               result.zero_copy                                 ? "zero-copy"
               : spec.group == Group::compute && !result.regime ? ""
                                                                : bandwidth(&result),
               is_integer ? "" : arithmetic(&result), is_integer ? arithmetic(&result) : "",
               ns_per_load(result) ? load_time(&result) + "/load" : time_of(&result), margin_of(result),
               extent_text(row.best_local)});
  }
  return table.empty() ? "" : fmt::format("{}{}\n", table.text(), fmt::join(caveats, ""));
}

// Failures first. A reason that several cases share is given once. A search expects many trials to fail, each
// in words of its own, so one of them stands for all with the same cause.
std::string unmeasured_text(const Run& run, const std::function<std::string(std::string_view)>& alarm) {
  constexpr size_t most_lines = 8;
  std::map<std::pair<bool, std::string>, size_t> positions;
  std::vector<std::pair<const Result*, size_t>> reasons;
  for (const Result& result : run.results) {
    if (result.ok()) continue;
    const std::string why =
        result.spec.trial && result.cause ? std::string(name_of(*result.cause)) : result.reason.value_or("");
    const auto [place, is_new] = positions.emplace(std::pair(result.pending, why), reasons.size());
    if (is_new) reasons.emplace_back(&result, 0);
    ++reasons[place->second].second;
  }
  std::stable_partition(reasons.begin(), reasons.end(),
                        [](auto& r) { return r.first->status != Status::skipped; });
  std::string text;
  for (const auto& [result, count] : std::span(reasons).first(std::min(reasons.size(), most_lines))) {
    const std::string_view status = name_of(result->status);
    text += result->status == Status::skipped ? std::string(status) : alarm(status);
    text += result->spec.trial ? failed_trials_text(*result, count)
                               : fmt::format(" {}{}: {}\n", printable(result->spec.name),
                                             count > 1 ? fmt::format(" and {} more", count - 1) : "",
                                             printable(result->reason.value_or(""), true));
  }
  if (reasons.size() > most_lines)
    text += fmt::format("The result file has {} more reasons.\n", reasons.size() - most_lines);
  return text;
}

std::string counts_text(const Run& run) {
  std::map<Status, size_t> counts;
  size_t rough = 0;
  bool consistent = false;
  for (const Result& result : run.results) {
    ++counts[result.status];
    rough +=
        result.ok() && !result.spec.dropped_early() && result.seconds->uncertainty() > rough_above ? 1 : 0;
    consistent |= result.check == Check::consistent;
  }
  std::string text = fmt::format("{} case{} in {}:", run.results.size(), run.results.size() == 1 ? "" : "s",
                                 seconds_text(run.info.seconds));
  for (const auto& [status, count] : counts) {
    const char* check = status != Status::ok ? "" : consistent ? " and consistent" : " and verified";
    text += fmt::format(" {} {}{},", count, name_of(status), check);
  }
  text.back() = '.';
  if (rough > 0)
    text +=
        fmt::format(" {} not known to within 10% (~).", rough == 1 ? "1 is" : fmt::format("{} are", rough));
  return text + "\n";
}

}  // namespace

std::string figure_text(double value, double uncertainty) {
  return (uncertainty > rough_above ? "~" : "") + significant(value, supported_digits(value, uncertainty));
}

std::string time_text(double seconds, double uncertainty) {
  for (const auto& [unit, name] : {std::pair{1.0, " s"}, {1e-3, " ms"}, {1e-6, " µs"}}) {
    if (seconds >= unit) return figure_text(seconds / unit, uncertainty) + name;
  }
  return figure_text(seconds / 1e-9, uncertainty) + " ns";
}

std::string summary_text(const Run& run, const Advice& advice, const SummaryStyle& style) {
  const auto painted = [&](int code, std::string_view words) {
    return style.colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, words) : std::string(words);
  };
  const auto alarm = [&](std::string_view words) { return painted(31, words); };
  std::string text = peaks_text(run) + further_peaks_text(run) + matrix_text(advice, false) +
                     (shows_a_cache(advice) ? hierarchy_text(advice, false) : "") + rows_text(run, style) +
                     comparisons_text(advice, false) + findings_text(advice) + tuning_text(advice, false) +
                     counts_text(run) + unmeasured_text(run, alarm);
  for (const std::string& problem : run.info.problems)
    text += fmt::format("{} {}\n", alarm("problem:"), problem);
  for (const std::string& warning : run.info.warnings)
    text += fmt::format("{} {}\n", painted(33, "warning:"), printable(warning));
  text += audits_text(advice, false, painted(33, "warning:"));
  if (!advice.headline.empty()) text += "\n";
  for (const std::string& line : advice.headline) text += printable(line) + "\n";
  return text;
}

}  // namespace clsweep
