#include "cli/tuning_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "analysis/tuning.hpp"
#include "analysis/wording.hpp"
#include "cli/summary_text.hpp"
#include "cli/text_table.hpp"
#include "model/text.hpp"
#include "platform/wrapping.hpp"

namespace clsweep {
namespace {

std::string local_or_auto(const Extent& local) { return local.empty() ? "auto" : extent_text(local); }

// "NVIDIA H200 at 4M"
std::string search_text(const Advice& advice, const FastestCase& answer) {
  return fmt::format("{} at {}{}", advice.device(answer.subject.file, answer.subject.device).name,
                     short_extent_text(answer.size),
                     answer.subject.params.contains("cold") ? " with cold caches" : "");
}

// The macros in which `leader` differs from the winner.
Params differences_of(const Leader& leader, const FastestCase& answer) {
  Params params = leader.params;
  std::erase_if(params, [&](const auto& param) { return includes(answer.subject.params, {param}); });
  return params;
}

// `macros_of` gives a leader's cells under `headings`.
template <class MacrosOf>
TextTable leaders_table(const FastestCase& answer, std::vector<std::string> headings,
                        const MacrosOf& macros_of) {
  headings.insert(headings.begin(), ">#");
  headings.insert(headings.end(), {">local", ".time", ".margin", ".GB/s",
                                   is_float(answer.subject.type) ? ".GFLOPS" : ".GOP/s", ".gain", ""});
  TextTable table(headings);
  size_t rank = 0;
  for (const Leader& leader : answer.best) {
    const auto rate = [&](std::optional<double> value) {
      return value ? figure_text(*value, leader.uncertainty()) : "";
    };
    std::vector<std::string> cells = macros_of(leader);
    cells.insert(cells.begin(), std::to_string(++rank));
    cells.insert(cells.end(), {local_or_auto(leader.local), time_text(leader.seconds, leader.uncertainty()),
                               margin_text(leader.uncertainty()), rate(leader.gb_per_s), rate(leader.gops),
                               times_text(leader.gain),
                               leader.tied    ? "tied"
                               : leader.raced ? ""
                                              : "rough"});
    table.add(std::move(cells));
  }
  return table;
}

// A column for each macro that varies if they fit, and else only what differs from the winner.
std::string leaders_text(const FastestCase& answer) {
  std::set<std::string> varying;
  Params shared = macros_among(answer.subject.params);
  for (const Leader& leader : answer.best) {
    for (const auto& [name, value] : differences_of(leader, answer)) {
      varying.insert(name);
      shared.erase(name);
    }
  }
  std::vector<std::string> headings;
  headings.reserve(varying.size());
  for (const std::string& name : varying) headings.push_back("." + name);
  const TextTable columns = leaders_table(answer, headings, [&](const Leader& leader) {
    std::vector<std::string> cells;
    cells.reserve(varying.size());
    for (const std::string& name : varying)
      cells.push_back(leader.params.contains(name) ? leader.params.at(name) : "");
    return cells;
  });
  if (columns.fits())
    return columns.text() +
           (shared.empty() ? "" : paragraph("All of these have " + params_text(shared) + "."));

  const TextTable differences = leaders_table(answer, {"differs from 1 in"}, [&](const Leader& leader) {
    return std::vector{params_text(differences_of(leader, answer))};
  });
  return differences.text() +
         paragraph("Number 1 has " + params_text(macros_among(answer.subject.params)) + ".");
}

std::string legend_text(const FastestCase& answer) {
  const auto any = [&](auto test) { return std::any_of(answer.best.begin(), answer.best.end(), test); };
  std::string text = fmt::format("gain: times as fast as the median of the {} that were ok, which took {}.\n",
                                 answer.ok_trials, seconds_text(answer.median_seconds));
  if (!answer.tied.empty()) text += "tied: the measurements cannot tell it from number 1.\n";
  if (any([](const Leader& leader) { return !leader.raced; })) {
    text += answer.raced
                ? "rough: timed only briefly, so it ranks below those that were measured again in full.\n"
                : "rough: timed only briefly. None was measured again in full, so the order is not sure.\n";
  }
  if (any([&](const Leader& leader) {
        return leader.raced == answer.raced && leader.timer != answer.best[0].timer;
      }))
    text += "The device's timer failed for some of these, so the order is that of their wall times.\n";
  return wrap_long_lines(text);
}

std::string effects_text(const FastestCase& answer) {
  TextTable table({"what mattered", ">best value", ">worst value", ".time with the worst"});
  std::map<Influence, std::vector<std::string>> others;
  for (const Effect& effect : answer.effects) {
    if (effect.values.empty()) {
      others[effect.verdict].push_back(effect.name);
    } else {
      table.add({effect.name, effect.fastest().value, effect.slowest().value,
                 times_text(effect.slowest().slowdown)});
    }
  }
  std::string text = table.empty() ? "" : table.text();
  if (!table.empty() && answer.effects.size() > 1)
    text += paragraph(
        "These are averages over the trials. Macros work together, so number 1 may have other values.");
  for (const auto& [verdict, list] : others) {
    const char* words = verdict == Influence::unclear     ? "No clear effect on average"
                        : verdict == Influence::entangled ? "Changed only along with others, so not judged"
                                                          : "Too few trials to judge";
    text += paragraph(fmt::format("{}: {}.", words, fmt::join(list, ", ")));
  }
  return text.empty() ? "" : text + "\n";
}

std::string answer_text(const Advice& advice, const FastestCase& answer) {
  const std::string tried =
      answer.valid > answer.trials
          ? fmt::format("{} tried, out of {} valid combinations", answer.trials, *answer.valid)
          : fmt::format("{} combinations tried", answer.trials);
  const std::string title = fmt::format("{} on {}: the best {} of {}", answer.subject.workload,
                                        search_text(advice, answer), answer.best.size(), tried);
  return paragraph(advice.in_run(answer.subject.file, title)) + leaders_text(answer) + legend_text(answer) +
         "\n" + effects_text(answer);
}

// The line of a build log that names an error, or else the start.
std::string gist_of(const std::string& reason) {
  const std::vector<std::string> lines = split(reason, '\n');
  const auto error = std::find_if(lines.begin(), lines.end(),
                                  [](auto& line) { return lower(line).find("error") != std::string::npos; });
  if (lines.size() == 1 || error == lines.end()) return reason;
  return error == lines.begin() ? *error : lines[0] + " " + *error;
}

}  // namespace

std::string tuning_text(const Advice& advice) {
  constexpr size_t most_tables = 4;
  std::string text;
  bool is_cut = false;
  for (const FastestCase& answer : advice.fastest) {
    const auto is_larger = [&](const FastestCase& other) {
      return other.subject.file == answer.subject.file && other.subject.device == answer.subject.device &&
             count_of(other.size) > count_of(answer.size);
    };
    if (answer.best.size() < 2) continue;
    if (advice.fastest.size() > most_tables &&
        std::any_of(advice.fastest.begin(), advice.fastest.end(), is_larger)) {
      is_cut = true;
    } else {
      text += answer_text(advice, answer);
    }
  }
  return text + (is_cut ? "For the best of the smaller sizes, see clsweep advise --json.\n\n" : "");
}

std::vector<std::string> audits_texts(const Advice& advice) {
  std::map<std::string, std::vector<std::string>> searches;
  for (const FastestCase& answer : advice.fastest) {
    if (answer.audit)
      searches[*answer.audit].push_back(advice.in_run(answer.subject.file, search_text(advice, answer)));
  }
  std::vector<std::string> texts;
  for (const auto& [audit, list] : searches) {
    const std::string whose = list.size() < advice.fastest.size()
                                  ? fmt::format("winner on {}", fmt::join(list, " and on "))
                              : list.size() > 1 ? "winners"
                                                : "winner";
    texts.push_back(audit == "clean"
                        ? paragraph(fmt::format(
                              "Oclgrind found no access out of bounds and no race in the first and last "
                              "work-group of the {}.",
                              whose))
                        : paragraph(fmt::format("warning: about the {}: {}", whose, audit), 0, 2));
  }
  return texts;
}

std::string failed_trials_text(const Result& example, const std::string& device, size_t count) {
  constexpr size_t most_bytes = 360;
  const Case& spec = example.spec;
  const std::string gist = gist_of(example.reason.value_or(""));
  return paragraph(fmt::format("{}: {}trial {} on {} at {}:", name_of(example.status),
                               count > 1 ? fmt::format("{} trials, such as ", count) : "", spec.trial->number,
                               device, short_extent_text(spec.size)),
                   0, 2) +
         paragraph(fmt::format("{} local size {}", params_text(spec.params), local_or_auto(spec.local)), 2) +
         paragraph(gist.size() > most_bytes ? gist.substr(0, most_bytes) + "..." : gist, 2);
}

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

}  // namespace clsweep
