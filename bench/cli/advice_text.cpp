#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>
#include <utility>

#include "analysis/tuning.hpp"
#include "analysis/wording.hpp"
#include "cli/summary_text.hpp"
#include "cli/text_table.hpp"
#include "cli/tuning_text.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

std::string section(std::string_view title, const TextTable& table, std::string_view note = "") {
  return table.empty() ? "" : fmt::format("{}\n{}{}\n", title, table.text(), note);
}

std::string range_text(const Extent& from, const Extent& to) {
  return short_extent_text(from) + (from == to ? "" : ".." + short_extent_text(to));
}

// Finer than bytes_text, which would make 1.25 MiB of 1.2.
std::string size_text(uint64_t bytes) {
  const bool in_mib = bytes >= MiB;
  const double units = static_cast<double>(bytes) / static_cast<double>(in_mib ? MiB : KiB);
  return fmt::format("{:.4g} {}", std::round(100 * units) / 100, in_mib ? "MiB" : "KiB");
}

std::string file_text(std::optional<uint64_t> file, bool several_files) {
  return file && several_files ? std::to_string(*file + 1) : "";
}

// Those of the two winners of a search differ, and are no part of the problem.
Params params_of(const Comparison& comparison) {
  const Case& spec = comparison.spec;
  const bool searched = spec.group == Group::user && (spec.trial || comparison.against.trial);
  return searched ? without_macros(spec.params) : spec.params;
}

// Of a user's kernel with many combinations of macros, only those among the best are worth a row.
bool is_worth_a_row(const Advice& advice, size_t rows, uint64_t file, const Params& params) {
  constexpr size_t most_rows = 24;
  bool is_users = false;
  for (const FastestCase& answer : advice.fastest) {
    if (answer.subject.file != file) continue;
    is_users = true;
    if (std::any_of(answer.best.begin(), answer.best.end(), [&](auto& one) { return one.params == params; }))
      return true;
  }
  return !is_users || rows <= most_rows;
}

std::string local_sizes_text(const Advice& advice, bool several_files) {
  TextTable table(
      {"file", "device", "workload", ">sizes", ">best", "tied with it", "driver's choice", "worst"});
  for (const LocalAdvice& entry : advice.local_sizes) {
    if (!is_worth_a_row(advice, advice.local_sizes.size(), entry.subject.file, entry.subject.params))
      continue;
    std::string tied;
    for (const Extent& local : entry.tied) tied += extent_text(local) + " ";
    table.add({file_text(entry.subject.file, several_files), entry.subject.device,
               subject_text(entry.subject), range_text(entry.size_from, entry.size_to),
               extent_text(entry.best), tied, entry.driver_slowdown ? driver_text(entry) : "",
               fmt::format("{}: {}", extent_text(entry.worst), times_text(entry.worst_slowdown))});
  }
  TextTable portable({"file", "device", ">local size", ">at worst", "in"});
  for (const PortableAdvice& entry : advice.portable) {
    portable.add({file_text(entry.file, several_files), entry.device, extent_text(entry.local),
                  times_text(entry.worst_slowdown), entry.worst_case});
  }
  return section("Local size", table) +
         section("One local size for every workload, with its time against the best", portable);
}

std::string offload_text(const Advice& advice, bool several_files) {
  TextTable table({"file", "device", "workload", "against", "data", ">sizes", "faster from",
                   ">at the largest", "verdict", ">whole program", ">launches to repay"});
  for (const OffloadAdvice& entry : advice.offload) {
    const auto add = [&](const char* data, const Crossover& crossover, const std::string& repay) {
      table.add({file_text(entry.subject.file, several_files), entry.subject.device,
                 subject_text(entry.subject), executor_text(entry.host), data,
                 range_text(crossover.smallest_size, crossover.largest_size), crossover_text(crossover),
                 times_text(crossover.speed_up), std::string(verdict_text(crossover.verdict)),
                 crossover.program_speed_up ? times_text(*crossover.program_speed_up) : "", repay});
    };
    add("resident", entry.resident, "");
    if (entry.with_transfers) {
      add("transferred", *entry.with_transfers,
          entry.launches_to_repay ? std::to_string(*entry.launches_to_repay) : "");
    }
  }
  std::string text = section("Offloading, wall time against wall time", table);
  if (advice.fraction) {
    text +=
        fmt::format("With {:g}% of a program offloaded, Amdahl's law sets {}.\n\n", 100 * *advice.fraction,
                    advice.ceiling ? "a ceiling of " + times_text(*advice.ceiling) : "no ceiling");
  }
  return text;
}

std::string claims_text(const Hierarchy& hierarchy) {
  if (hierarchy.claimed.empty()) return "";
  std::vector<std::string> caches;
  caches.reserve(hierarchy.claimed.size());
  for (const auto& [level, bytes] : hierarchy.claimed)
    caches.push_back((level ? fmt::format("L{} ", *level) : "") + size_text(bytes));
  return fmt::format("{}: {}", hierarchy.claimed_by == "hwloc" ? "hwloc, for one core" : "the driver",
                     fmt::join(caches, ", "));
}

}  // namespace

std::string matrix_text(const Advice& advice, bool several_files) {
  TextTable table({"file", "device", "type", "instruction", ">peak", "unit", ">ordinary arithmetic"});
  std::set<std::string> caveats;
  for (const MatrixRoof& roof : advice.matrix_roofs) {
    const Subject& subject = roof.subject;
    table.add({file_text(subject.file, several_files), subject.device, std::string(name_of(subject.type)),
               roof.instruction, figure_text(roof.gops, roof.margin) + " " + margin_text(roof.margin),
               is_float(subject.type) ? "GFLOPS" : "GOP/s",
               roof.ordinary_gops ? significant(*roof.ordinary_gops, 3) : ""});
    if (!roof.caveat.empty()) caveats.insert(printable(roof.caveat) + "\n");
  }
  return section("Matrix units", table, fmt::format("{}", fmt::join(caveats, "")));
}

std::string hierarchy_text(const Advice& advice, bool several_files) {
  TextTable table({"file", "device", "level", ">ns per load", ">GB/s", "claimed caches"});
  for (const Hierarchy& hierarchy : advice.hierarchy) {
    std::string claims = claims_text(hierarchy);
    for (const auto& [bytes, ns, gb_per_s] : hierarchy.levels) {
      if (!ns && !gb_per_s) continue;
      table.add({file_text(hierarchy.file, several_files), hierarchy.device,
                 bytes ? "to about " + size_text(*bytes) : "memory", ns ? significant(*ns, 3) : "",
                 gb_per_s ? significant(*gb_per_s, 3) : "", std::exchange(claims, "")});
    }
  }
  return section("Memory levels, as the curves show them", table);
}

std::string comparisons_text(const Advice& advice, bool several_files) {
  // Each pair of executors at the largest size that both ran.
  using Row = std::tuple<uint64_t, std::string, std::string, Type, Params>;
  std::map<std::pair<Row, std::string>, const Comparison*> largest;
  const auto key_of = [](const Comparison& c) {
    return std::pair(Row{c.file, c.spec.device, c.spec.workload, c.spec.type, params_of(c)},
                     c.against.device);
  };
  std::vector<std::string> rivals;
  for (const Comparison& comparison : advice.comparisons) {
    // A latency is one thread's wait, whatever the others do meanwhile: its ratio is no speed-up. Nor is that
    // of matrix units, since a size that one core can do leaves most of a GPU's idle.
    if (comparison.spec.role == Role::load_latency || comparison.spec.role == Role::matrix_units) continue;
    const Comparison*& kept = largest[key_of(comparison)];
    if (kept == nullptr || count_of(comparison.spec.size) > count_of(kept->spec.size)) kept = &comparison;
    if (!contains(rivals, comparison.against.device)) rivals.push_back(comparison.against.device);
  }

  std::vector<std::string> headings = {"file", "device", "workload", ">size"};
  const size_t first_rival = headings.size();
  for (const std::string& rival : rivals) headings.push_back("against " + executor_text(rival));
  std::vector<std::vector<std::string>> rows;
  bool all_paired = true;
  for (const Comparison& comparison : advice.comparisons) {
    if (largest[key_of(comparison)] != &comparison) continue;
    const Case& spec = comparison.spec;
    if (!is_worth_a_row(advice, largest.size(), comparison.file, spec.params)) continue;
    std::vector<std::string> lead = {
        file_text(comparison.file, several_files), spec.device,
        subject_text({.workload = spec.workload, .type = spec.type, .params = params_of(comparison)}),
        short_extent_text(spec.size)};
    if (rows.empty() || !std::equal(lead.begin(), lead.end(), rows.back().begin())) rows.push_back(lead);
    rows.back().resize(headings.size());
    const auto column = std::find(rivals.begin(), rivals.end(), comparison.against.device) - rivals.begin();
    rows.back()[first_rival + static_cast<size_t>(column)] =
        comparison_text(comparison) + (comparison.paired ? "" : " *");
    all_paired &= comparison.paired;
  }
  TextTable table(headings);
  for (auto& row : rows) table.add(std::move(row));
  return section(
      "Speed-ups in wall time, at the largest size that both sides ran", table,
      all_paired ? ""
                 : "* The two sides were not measured in alternation, so the interval allows for drift.\n");
}

std::string findings_text(const Advice& advice) {
  TextTable table({"workload", "device", "finding"});
  std::vector<Finding> findings = advice.findings;
  std::stable_sort(findings.begin(), findings.end(), [](auto& a, auto& b) { return a.name < b.name; });
  for (const Finding& finding : findings) {
    std::string words = fmt::format("relative error {:.1e} against the exact sum", finding.value);
    if (finding.name == "ridge_point")
      words = fmt::format("ridge point at {} operations per byte", significant(finding.value, 2));
    if (finding.name == "divergence_cost")
      words = fmt::format("a branch that alternates takes {} the time", times_text(finding.value));
    table.add({subject_text(finding.subject), finding.subject.device, words});
  }
  return table.empty() ? "" : table.text() + "\n";
}

std::string advice_text(const Advice& advice, bool several_files) {
  std::string text;
  for (const std::string& line : advice.headline) text += printable(line) + "\n";
  text += audits_text(advice, several_files, "warning:");
  if (!text.empty()) text += "\n";
  text += tuning_text(advice, several_files) + comparisons_text(advice, several_files) +
          local_sizes_text(advice, several_files) + offload_text(advice, several_files) +
          matrix_text(advice, several_files) + hierarchy_text(advice, several_files) + findings_text(advice);
  for (const Question& missing : advice.missing) {
    text +=
        fmt::format("{} To measure that:\n  {}\n", printable(missing.question), printable(missing.command));
  }
  return trim(text) + "\n";
}

}  // namespace clsweep
