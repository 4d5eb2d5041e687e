#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "analysis/wording.hpp"
#include "cli/summary_text.hpp"
#include "cli/text_table.hpp"
#include "cli/tuning_text.hpp"
#include "model/text.hpp"
#include "platform/wrapping.hpp"

namespace clsweep {
namespace {

std::string range_text(const Extent& from, const Extent& to) {
  return short_extent_text(from) + (from == to ? "" : ".." + short_extent_text(to));
}

// Finer than bytes_text, which would make 1.25 MiB of 1.2.
std::string size_text(uint64_t bytes) {
  const bool in_mib = bytes >= MiB;
  const double units = static_cast<double>(bytes) / static_cast<double>(in_mib ? MiB : KiB);
  return fmt::format("{:.4g} {}", std::round(100 * units) / 100, in_mib ? "MiB" : "KiB");
}

std::string local_sizes_text(const Advice& advice) {
  TextTable table(
      {"device", "workload", ">sizes", ">best", "tied with it", ".driver's choice", ">worst", ".its time"},
      3);
  table.may_group_by({0});
  table.may_group_by({0, 1});
  for (const LocalAdvice& entry : advice.local_sizes) {
    if (!is_worth_a_row(advice, advice.local_sizes.size(), entry.subject.file, entry.subject.params))
      continue;
    std::string tied;
    for (const Extent& local : entry.tied) tied += extent_text(local) + " ";
    table.add({advice.label(entry.subject), subject_text(entry.subject),
               range_text(entry.size_from, entry.size_to), extent_text(entry.best), tied,
               !entry.driver_slowdown ? ""
               : entry.driver_tied    ? "as good"
                                      : times_text(*entry.driver_slowdown),
               extent_text(entry.worst), times_text(entry.worst_slowdown)});
  }
  TextTable portable({"device", ">local size", ".at worst", "in"});
  for (const PortableAdvice& entry : advice.portable) {
    const Subject& worst = entry.worst_subject;
    portable.add({entry.file ? advice.label(worst) : "all", extent_text(entry.local),
                  times_text(entry.worst_slowdown),
                  fmt::format("{} at {}{}", subject_text(worst), short_extent_text(entry.worst_size),
                              entry.file ? "" : " on " + advice.label(worst))});
  }
  return section("Local size, with times against the best", table) +
         section("One local size for every workload, with its time against the best", portable);
}

std::string offload_text(const Advice& advice) {
  TextTable table({"device", "workload", "against", "data", ">sizes", ">faster from", ".at the largest",
                   ".whole program", ">launches to repay"},
                  4);
  table.may_group_by({0});
  table.may_group_by({0, 1});
  table.may_group_by({0, 1, 4});
  for (const OffloadAdvice& entry : advice.offload) {
    const auto add = [&](const char* data, const Crossover& crossover, const std::string& repay) {
      table.add({advice.label(entry.subject), subject_text(entry.subject),
                 advice.device(entry.subject.file, entry.host).name, data,
                 range_text(crossover.smallest_size, crossover.largest_size),
                 crossover.from_size ? short_extent_text(*crossover.from_size) : "none",
                 fmt::format("{} {}", times_text(crossover.speed_up), verdict_text(crossover.verdict)),
                 crossover.program_speed_up ? times_text(*crossover.program_speed_up) : "", repay});
    };
    add("resident", entry.resident, "");
    if (entry.with_transfers) {
      add("transferred", *entry.with_transfers,
          entry.launches_to_repay ? std::to_string(*entry.launches_to_repay) : "");
    }
  }
  std::string text = section(
      "Offloading, wall time against wall time", table,
      "Resident data is on the device already. Transferred data is copied there and back for every launch.");
  if (advice.fraction) {
    text += paragraph(fmt::format(
                "With {:g}% of a program offloaded, Amdahl's law sets {}.", 100 * *advice.fraction,
                advice.ceiling ? "a ceiling of " + times_text(*advice.ceiling) : "no ceiling")) +
            "\n";
  }
  return text;
}

std::string claims_text(const std::string& device, const Hierarchy& hierarchy) {
  if (hierarchy.claimed.empty()) return "";
  std::vector<std::string> caches;
  caches.reserve(hierarchy.claimed.size());
  for (const auto& [level, bytes] : hierarchy.claimed)
    caches.push_back((level ? fmt::format("L{} ", *level) : "") + size_text(bytes));
  return fmt::format(
      "Caches of {}, as {}: {}.\n", device,
      hierarchy.claimed_by == "hwloc" ? "hwloc gives them for one core" : "the driver gives them",
      fmt::join(caches, ", "));
}

}  // namespace

std::string matrix_text(const Advice& advice) {
  TextTable table({"device", "type", "instruction", ".peak", "unit", ".ordinary arithmetic"}, 2);
  table.may_group_by({0});
  std::set<std::string> caveats;
  for (const MatrixRoof& roof : advice.matrix_roofs) {
    const Subject& subject = roof.subject;
    table.add({advice.label(subject), std::string(name_of(subject.type)), roof.instruction,
               figure_text(roof.gops, roof.margin) + " " + margin_text(roof.margin),
               is_float(subject.type) ? "GFLOPS" : "GOP/s",
               roof.ordinary_gops ? significant(*roof.ordinary_gops, 3) : ""});
    if (!roof.caveat.empty()) caveats.insert(printable(roof.caveat) + "\n");
  }
  return section("Matrix units", table, fmt::format("{}", fmt::join(caveats, "")));
}

std::string hierarchy_text(const Advice& advice) {
  TextTable table({"device", ".level, to about", ".ns per load", ".GB/s"}, 2);
  table.may_group_by({0});
  std::string claims;
  for (const Hierarchy& hierarchy : advice.hierarchy) {
    const std::string device = advice.label(hierarchy.file, hierarchy.device);
    claims += claims_text(device, hierarchy);
    for (const auto& [bytes, ns, gb_per_s] : hierarchy.levels) {
      if (!ns && !gb_per_s) continue;
      table.add({device, bytes ? size_text(*bytes) : "memory", ns ? significant(*ns, 3) : "",
                 gb_per_s ? significant(*gb_per_s, 3) : ""});
    }
  }
  return section("Memory levels, as the curves show them", table, claims);
}

std::string findings_text(const Advice& advice) {
  std::string text;
  const auto add = [&](std::string_view name, std::string_view title, const char* heading,
                       const auto& value_text) {
    TextTable table({"device", "workload", heading}, 2);
    table.may_group_by({0});
    for (const Finding& finding : advice.findings) {
      if (finding.name == name)
        table.add({advice.label(finding.subject), subject_text(finding.subject), value_text(finding.value)});
    }
    text += section(title, table);
  };
  add("divergence_cost", "A branch that alternates, against one that does not", ".time", times_text);
  add("relative_error", "Sums against the exact sum", ".relative error",
      [](double error) { return fmt::format("{:.1e}", error); });
  add("ridge_point", "Ridge points", ".operations per byte",
      [](double ridge) { return significant(ridge, 2); });
  return text;
}

std::string headline_text(const Advice& advice) {
  std::string text;
  for (const std::string& answer : advice.headline) text += paragraph(answer, 0, 2);
  return text;
}

std::string device_legend_text(const Advice& advice) {
  TextTable table({"device", "id", "what it is"});
  for (const NamedDevice& device : advice.devices)
    table.add({advice.in_run(device.file, device.name), device.id, device.description});
  return section("", table);
}

std::string advice_text(const Advice& advice) {
  std::string text = headline_text(advice);
  for (const std::string& doubt : advice.doubts) text += paragraph("warning: " + doubt, 0, 2);
  for (const std::string& audit : audits_texts(advice)) text += audit;
  if (!text.empty()) text += "\n";
  text += device_legend_text(advice) + tuning_text(advice) + comparisons_text(advice) + offload_text(advice) +
          local_sizes_text(advice) + matrix_text(advice) + hierarchy_text(advice) + findings_text(advice);
  for (const Question& missing : advice.missing)
    text += paragraph(missing.question + " To measure that:") + command_block(missing.command);
  return trim(text) + "\n";
}

}  // namespace clsweep
