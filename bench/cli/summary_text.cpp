#include "cli/summary_text.hpp"

#include <fmt/format.h>

#include <functional>

#include "analysis/summary.hpp"
#include "analysis/wording.hpp"
#include "cli/text_table.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

// A figure that is not known to within this share of itself is marked with ~.
constexpr double rough_above = 0.1;

// Only the digits that the interval supports.
std::string figure(const Result& result, std::optional<double> value) {
  if (!value) return "";
  const double uncertainty = result.seconds->uncertainty();
  return (uncertainty > rough_above ? "~" : "") + significant(*value, supported_digits(*value, uncertainty));
}

std::string margin_of(const Result& result) { return margin_text(result.seconds->uncertainty()); }

std::string bandwidth(const Result* result) {
  return result != nullptr ? figure(*result, result->gb_per_s()) : "";
}
std::string arithmetic(const Result* result) {
  return result != nullptr ? figure(*result, result->gops()) : "";
}

std::string time_of(const Result* result) {
  if (result == nullptr) return "";
  const double seconds = result->seconds->median;
  for (const auto& [unit, name] : {std::pair{1.0, " s"}, {1e-3, " ms"}, {1e-6, " µs"}}) {
    if (seconds >= unit) return figure(*result, seconds / unit) + name;
  }
  return figure(*result, seconds / 1e-9) + " ns";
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
    const auto cell = [](auto text_of, const Result* result) {
      return result != nullptr ? text_of(result) + " " + margin_of(*result) : "";
    };
    table.add({peaks.device->id, name, cell(arithmetic, by_type[Type::f32]),
               cell(arithmetic, by_type[Type::f64]), cell(arithmetic, by_type[Type::f16]),
               cell(arithmetic, by_type[Type::i32]), cell(bandwidth, peaks.memory),
               cell(bandwidth, peaks.upload), cell(bandwidth, peaks.download), cell(time_of, peaks.latency)});
    shares += share_of_peaks(peaks, by_type[Type::f32]);
  }
  return table.empty() ? "" : table.text() + shares + "\n";
}

std::string rows_text(const Run& run, const SummaryStyle& style) {
  TextTable table({"workload", "type", "device", ">size", "regime", "form", ">GB/s", ">GFLOPS", ">GOP/s",
                   ">time", ">margin", ">best local"});
  for (const SummaryRow& row : summary_rows(run)) {
    const Result& result = *row.fastest;
    const Case& spec = result.spec;
    // When only the peaks were asked for, the table above has said it all.
    const bool only_a_peak = spec.group != Group::basic && spec.group != Group::user && !spec.cold() &&
                             !spec.params.contains("threads");
    if (only_a_peak && !style.all_rows) continue;
    const bool is_integer = !is_float(spec.type);
    table.add({trim(spec.workload + " " + params_text(spec.params)), std::string(name_of(spec.type)),
               spec.device, short_extent_text(spec.size),
               result.regime ? std::string(name_of(*result.regime)) : "", std::string(name_of(spec.variant)),
               result.zero_copy                                 ? "zero-copy"
               : spec.group == Group::compute && !result.regime ? ""
                                                                : bandwidth(&result),
               is_integer ? "" : arithmetic(&result), is_integer ? arithmetic(&result) : "", time_of(&result),
               margin_of(result), extent_text(row.best_local)});
  }
  return table.empty() ? "" : table.text() + "\n";
}

// Failures first. A reason that several cases share is given once.
std::string unmeasured_text(const Run& run, const std::function<std::string(std::string_view)>& alarm) {
  constexpr size_t most_lines = 8;
  std::map<std::pair<bool, std::string>, size_t> positions;
  std::vector<std::pair<const Result*, size_t>> reasons;
  for (const Result& result : run.results) {
    if (result.ok()) continue;
    const auto [place, is_new] =
        positions.emplace(std::pair(result.pending, result.reason.value_or("")), reasons.size());
    if (is_new) reasons.emplace_back(&result, 0);
    ++reasons[place->second].second;
  }
  std::stable_partition(reasons.begin(), reasons.end(),
                        [](auto& r) { return r.first->status != Status::skipped; });
  std::string text;
  for (const auto& [result, count] : std::span(reasons).first(std::min(reasons.size(), most_lines))) {
    const std::string_view status = name_of(result->status);
    text +=
        fmt::format("{} {}{}: {}\n", result->status == Status::skipped ? std::string(status) : alarm(status),
                    printable(result->spec.name), count > 1 ? fmt::format(" and {} more", count - 1) : "",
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
    rough += result.ok() && result.seconds->uncertainty() > rough_above ? 1 : 0;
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

std::string summary_text(const Run& run, const Advice& advice, const SummaryStyle& style) {
  const auto painted = [&](int code, std::string_view words) {
    return style.colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, words) : std::string(words);
  };
  const auto alarm = [&](std::string_view words) { return painted(31, words); };
  std::string text = peaks_text(run) + rows_text(run, style) + comparisons_text(advice, false) +
                     findings_text(advice) + counts_text(run) + unmeasured_text(run, alarm);
  for (const std::string& problem : run.info.problems)
    text += fmt::format("{} {}\n", alarm("problem:"), problem);
  for (const std::string& warning : run.info.warnings)
    text += fmt::format("{} {}\n", painted(33, "warning:"), printable(warning));
  if (!advice.headline.empty()) text += "\n";
  for (const std::string& line : advice.headline) text += printable(line) + "\n";
  return text;
}

}  // namespace clsweep
