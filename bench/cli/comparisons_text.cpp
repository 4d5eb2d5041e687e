#include <fmt/format.h>

#include "analysis/tuning.hpp"
#include "analysis/wording.hpp"
#include "cli/summary_text.hpp"
#include "cli/text_table.hpp"
#include "cli/tuning_text.hpp"

namespace clsweep {
namespace {

// Those of the two winners of a search differ, and are no part of the problem.
Params params_of(const Comparison& comparison) {
  const Case& spec = comparison.spec;
  const bool searched = spec.group == Group::user && (spec.trial || comparison.against.trial);
  return searched ? without_macros(spec.params) : spec.params;
}

// Each pair of executors at the largest size that both ran.
std::vector<const Comparison*> at_largest_sizes(const Advice& advice) {
  std::map<std::tuple<uint64_t, std::string, std::string, std::string, Type, Params>, const Comparison*>
      largest;
  for (const Comparison& c : advice.comparisons) {
    // A latency is one thread's wait, whatever the others do meanwhile: its ratio is no speed-up. Nor is that
    // of matrix units, since a size that one core can do leaves most of a GPU's idle.
    if (c.spec.role == Role::load_latency || c.spec.role == Role::matrix_units) continue;
    const Comparison*& kept =
        largest[{c.file, c.spec.device, c.against.device, c.spec.workload, c.spec.type, params_of(c)}];
    if (kept == nullptr || count_of(c.spec.size) > count_of(kept->spec.size)) kept = &c;
  }
  std::vector<const Comparison*> shown;
  for (const auto& [key, comparison] : largest) {
    if (is_worth_a_row(advice, largest.size(), comparison->file, comparison->spec.params))
      shown.push_back(comparison);
  }
  std::sort(shown.begin(), shown.end());  // back into the order of the cases
  return shown;
}

// Where there is no room for words, the ratio itself shows who is faster.
std::string mark_of(Verdict verdict) {
  return verdict == Verdict::tie ? "=" : verdict == Verdict::unknown ? "?" : "";
}

TextTable speed_up_table(const Advice& advice, const std::vector<const Comparison*>& shown, bool in_words) {
  const auto heading_of = [&](const Comparison& c) {
    return ".against " + advice.device(c.file, c.against.device).name;
  };
  std::vector<std::string> headings = {"device", "workload", ">size"};
  // The hosts first, since they are what most readers compare with.
  for (const bool hosts : {true, false}) {
    for (const Comparison* c : shown) {
      if (advice.device(c->file, c->against.device).is_host == hosts && !contains(headings, heading_of(*c)))
        headings.push_back(heading_of(*c));
    }
  }
  std::vector<std::vector<std::string>> rows;
  for (const Comparison* c : shown) {
    const Case& spec = c->spec;
    const std::vector<std::string> lead = {
        advice.label(c->file, spec.device),
        subject_text({.workload = spec.workload, .type = spec.type, .params = params_of(*c)}),
        short_extent_text(spec.size)};
    if (rows.empty() || !std::equal(lead.begin(), lead.end(), rows.back().begin())) rows.push_back(lead);
    rows.back().resize(headings.size());
    const auto column = std::find(headings.begin(), headings.end(), heading_of(*c)) - headings.begin();
    rows.back()[static_cast<size_t>(column)] = fmt::format(
        "{} {}{}", ratio_text(*c), in_words ? std::string(verdict_text(c->verdict)) : mark_of(c->verdict),
        c->paired  ? ""
        : in_words ? " *"
                   : "*");
  }
  TextTable table(headings, 3);
  table.may_group_by({0});
  table.may_group_by({0, 2});
  for (auto& row : rows) table.add(std::move(row));
  return table;
}

}  // namespace

std::string comparisons_text(const Advice& advice) {
  const std::vector<const Comparison*> shown = at_largest_sizes(advice);
  const auto any = [&](auto test) { return std::any_of(shown.begin(), shown.end(), test); };
  TextTable table = speed_up_table(advice, shown, true);
  std::string note;
  if (!table.fits()) {
    table = speed_up_table(advice, shown, false);
    note = "Above 1x the device is faster, and below 1x slower";
    if (any([](auto* c) { return c->verdict == Verdict::tie; })) note += "; = no difference";
    if (any([](auto* c) { return c->verdict == Verdict::unknown; })) note += "; ? could not tell";
    note += ".\n";
  }
  if (any([](auto* c) { return !c->paired; }))
    note += "* The two sides were not measured in alternation, so the interval allows for drift.\n";
  return section("Speed-ups in wall time, at the largest size that both sides ran", table, note);
}

}  // namespace clsweep
