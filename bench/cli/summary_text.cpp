#include "cli/summary_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "analysis/summary.hpp"
#include "analysis/wording.hpp"
#include "cli/text_table.hpp"
#include "cli/tuning_text.hpp"
#include "model/text.hpp"
#include "platform/wrapping.hpp"

namespace clsweep {
namespace {

// A figure that is not known to within this share of itself is marked with ~.
constexpr double rough_above = 0.1;

constexpr int alarm_colour = 31;
constexpr int warning_colour = 33;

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

std::string microseconds(const Result* result) { return figure(*result, 1e6 * result->seconds->median); }
std::string load_nanoseconds(const Result* result) { return figure(*result, ns_per_load(*result)); }

std::string peak_cell(std::string (*text_of)(const Result*), const Result* result) {
  return result != nullptr ? text_of(result) + " " + margin_of(*result) : "";
}

std::string share_of_peaks(const std::string& device, const Peaks& peaks, const Result* f32) {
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
                      : fmt::format("{} reaches {} ({}).\n", device, text, printable(theoretical->source));
}

// A column for each device.
std::string peaks_text(const Run& run, const Advice& advice) {
  std::vector<std::string> headings = {"peak"};
  std::vector<std::vector<std::string>> rows;
  std::string shares;
  for (Peaks& peaks : peaks_of(run)) {
    auto& by_type = peaks.arithmetic;
    const std::vector<std::pair<const char*, std::string>> cells = {
        {"f32 GFLOPS", peak_cell(arithmetic, by_type[Type::f32])},
        {"f64 GFLOPS", peak_cell(arithmetic, by_type[Type::f64])},
        {"f16 GFLOPS", peak_cell(arithmetic, by_type[Type::f16])},
        {"i8 GOP/s", peak_cell(arithmetic, by_type[Type::i8])},
        {"i16 GOP/s", peak_cell(arithmetic, by_type[Type::i16])},
        {"i32 GOP/s", peak_cell(arithmetic, by_type[Type::i32])},
        {"i64 GOP/s", peak_cell(arithmetic, by_type[Type::i64])},
        {"i8 dot GOP/s", peak_cell(arithmetic, peaks.packed_dot)},
        {"memory GB/s", peak_cell(bandwidth, peaks.memory)},
        {"up GB/s", peak_cell(bandwidth, peaks.upload)},
        {"down GB/s", peak_cell(bandwidth, peaks.download)},
        {"both ways GB/s", peak_cell(bandwidth, peaks.both_ways)},
        {"launch latency µs", peak_cell(microseconds, peaks.latency)},
        {"memory latency ns", peak_cell(load_nanoseconds, peaks.memory_latency)}};
    for (size_t k = 0; k < cells.size(); ++k) {
      if (k == rows.size()) rows.push_back({cells[k].first});
      rows[k].push_back(cells[k].second);
    }
    const std::string device = advice.label(0, peaks.device->id);
    headings.push_back("." + device);
    shares += share_of_peaks(device, peaks, by_type[Type::f32]);
  }
  TextTable table(headings);
  for (const auto& row : rows) {
    if (std::any_of(row.begin() + 1, row.end(), [](auto& cell) { return !cell.empty(); })) table.add(row);
  }
  return section("", table, shares);
}

// Memory alone is among the peaks already.
bool shows_a_cache(const Advice& advice) {
  return std::any_of(advice.hierarchy.begin(), advice.hierarchy.end(),
                     [](const Hierarchy& hierarchy) { return hierarchy.levels[0].bytes.has_value(); });
}

// The local size at which the case was measured.
std::string local_cell(const Result& result) {
  const Case& spec = result.spec;
  return spec.name.find("/local:auto") != std::string::npos ? "auto" : extent_text(spec.local);
}

std::string rows_text(const Run& run, const Advice& advice, const SummaryStyle& style) {
  TextTable table({"workload", "device", ">size", "regime", "form", ".GB/s", ".GFLOPS", ".GOP/s", ".time",
                   ".margin", ">local"},
                  2);
  table.may_group_by({1});
  table.may_group_by({0, 2});
  table.may_group_by({0, 2, 3});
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
    table.add({subject_text({.workload = spec.workload, .type = spec.type, .params = row.params}),
               advice.label(0, spec.device), short_extent_text(spec.size),
               result.regime ? std::string(name_of(*result.regime)) : "", std::string(name_of(spec.variant)),
               result.zero_copy                                 ? "zero-copy"
               : spec.group == Group::compute && !result.regime ? ""
                                                                : bandwidth(&result),
               is_integer ? "" : arithmetic(&result), is_integer ? arithmetic(&result) : "",
               ns_per_load(result) ? load_nanoseconds(&result) + " ns/load"
                                   : time_text(result.seconds->median, result.seconds->uncertainty()),
               margin_of(result), local_cell(result)});
  }
  return section("", table, fmt::format("{}", fmt::join(caveats, "")));
}

// Colours the label that a message starts with. That comes last, since colours take no room.
std::string painted(std::string message, std::string_view label, int colour, const SummaryStyle& style) {
  if (style.colour && message.starts_with(label))
    message.replace(0, label.size(), fmt::format("\x1b[{}m{}\x1b[0m", colour, label));
  return message;
}

// Failures first. A reason that several cases share is given once. A search expects many trials to fail, each
// in words of its own, so one of them stands for all with the same cause.
std::string unmeasured_text(const Run& run, const Advice& advice, const SummaryStyle& style) {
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
    const std::string message =
        result->spec.trial
            ? failed_trials_text(*result, advice.label(0, result->spec.device), count)
            : wrap_long_lines(fmt::format("{} {}{}: {}", status, printable(result->spec.name),
                                          count > 1 ? fmt::format(" and {} more", count - 1) : "",
                                          printable(result->reason.value_or(""), true)));
    text += result->status == Status::skipped ? message : painted(message, status, alarm_colour, style);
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
  return paragraph(text);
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
  std::string text = device_legend_text(advice) + peaks_text(run, advice) + matrix_text(advice) +
                     power_text(run, advice) + (shows_a_cache(advice) ? hierarchy_text(advice) : "") +
                     rows_text(run, advice, style) + comparisons_text(advice) + findings_text(advice) +
                     tuning_text(advice) + counts_text(run) + unmeasured_text(run, advice, style);
  for (const std::string& problem : run.info.problems)
    text += painted(wrap_long_lines("problem: " + printable(problem, true)), "problem:", alarm_colour, style);
  for (const std::string& warning : run.info.warnings)
    text += painted(paragraph("warning: " + warning, 0, 2), "warning:", warning_colour, style);
  for (const std::string& audit : audits_texts(advice))
    text += painted(audit, "warning:", warning_colour, style);
  return advice.headline.empty() ? text : text + "\n" + headline_text(advice);
}

}  // namespace clsweep
