#include "analysis/headline.hpp"

#include <fmt/format.h>

#include "analysis/speed_sentences.hpp"
#include "analysis/tuning.hpp"
#include "analysis/wording.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

constexpr std::string_view unsure_sentence = " There were too few samples to be sure.";

// "matmul at size 128x128"
std::string problem_text(const FastestCase& answer) {
  return fmt::format("{} at size {}{}", answer.subject.workload, short_extent_text(answer.size),
                     answer.subject.params.contains("cold") ? " with cold caches" : "");
}

std::string winner_sentence(const Advice& advice, const FastestCase& answer) {
  const std::string macros = params_text(macros_among(answer.subject.params));
  const std::string setting = (macros.empty() ? "" : macros + " and ") +
                              (answer.local.empty() ? "the local size left to the driver"
                                                    : "local size " + extent_text(answer.local));
  const std::string start = fmt::format(
      "On {}, {}", advice.device(answer.subject.file, answer.subject.device).name, problem_text(answer));
  const std::string time = seconds_text(answer.seconds);
  std::string text =
      answer.ok_trials == 1
          ? fmt::format("{} takes {} with {}, the only combination that has a time.", start, time, setting)
          : fmt::format("{} is fastest with {}: it takes {}.", start, setting, time);
  if (const size_t tied = answer.tied.size(); tied > 0)
    text += fmt::format(" The measurements cannot tell it from {} other combination{}.", tied,
                        tied == 1 ? "" : "s");
  return answer.raced ? text : text.append(unsure_sentence);
}

// Each winner, and then the device whose winner has the least time against each other one.
std::vector<std::string> winner_sentences(const Advice& advice, uint64_t file) {
  std::vector<std::string> sentences;
  std::map<std::string, const FastestCase*> winners;
  std::map<std::pair<Extent, bool>, const FastestCase*> best;
  for (const FastestCase& answer : advice.fastest) {
    if (answer.subject.file != file) continue;
    sentences.push_back(winner_sentence(advice, answer));
    winners[answer.name] = &answer;
    const FastestCase*& kept = best[{answer.size, answer.subject.params.contains("cold")}];
    if (kept == nullptr || answer.seconds < kept->seconds) kept = &answer;
  }
  for (const Comparison& comparison : advice.comparisons) {
    if (comparison.file != file || !winners.contains(comparison.spec.name) ||
        !winners.contains(comparison.against.name))
      continue;
    const FastestCase& first = *best.at({comparison.spec.size, comparison.spec.cold()});
    if (first.name != comparison.spec.name && first.name != comparison.against.name) continue;
    sentences.push_back(
        fmt::format("For {}, each at its best, {}.", problem_text(first), duel_text(advice, comparison)));
  }
  return sentences;
}

// "use a local size (…) of 512 for 1D kernels and 32x32 for 2D kernels", and what that loses.
std::string portable_text(const std::vector<const PortableAdvice*>& entries) {
  std::vector<std::string> sizes;
  double worst = 1;
  for (const PortableAdvice* entry : entries) {
    sizes.push_back(fmt::format("{} for {}D kernels", extent_text(entry->local), entry->dimensions));
    worst = std::max(worst, entry->worst_slowdown);
  }
  return fmt::format("use a local size (work-items per group) of {}: {}", and_list(sizes),
                     worst < 1.01
                         ? "no other that was tried was faster by even 1%"
                         : fmt::format("at worst that took {} the time of the best one", times_text(worst)));
}

std::string driver_sentence(const std::vector<const LocalAdvice*>& sweeps) {
  std::optional<double> loss;
  std::optional<double> gain;
  size_t tried = 0;
  for (const LocalAdvice* sweep : sweeps) {
    tried += sweep->driver_slowdown ? 1 : 0;
    if (!sweep->driver_slowdown || sweep->driver_tied) continue;
    const double slowdown = *sweep->driver_slowdown;
    if (slowdown > 1) loss = std::max(loss.value_or(1), slowdown);
    if (slowdown < 1) gain = std::min(gain.value_or(1), slowdown);
  }
  const bool is_one = sweeps.size() == 1 && sweeps[0]->size_from == sweeps[0]->size_to;
  if (loss)
    return fmt::format(" The driver's own choice took {}{} the time.", is_one ? "" : "up to ",
                       times_text(*loss));
  if (gain)
    return fmt::format(" The driver's own choice was better still, at {}{} the time.", is_one ? "" : "best ",
                       times_text(*gain));
  if (tried == 0) return "";
  return fmt::format(" The driver's own choice was as good{}.",
                     tried < sweeps.size() ? " where it was tried" : "");
}

std::vector<const PortableAdvice*> portable_on(const Advice& advice, std::optional<uint64_t> file,
                                               const std::string& id) {
  std::vector<const PortableAdvice*> entries;
  for (const PortableAdvice& entry : advice.portable) {
    if (entry.file == file && entry.device == id) entries.push_back(&entry);
  }
  return entries;
}

std::string local_sentence(const Advice& advice, const NamedDevice& device) {
  std::vector<const LocalAdvice*> sweeps;
  for (const LocalAdvice& entry : advice.local_sizes) {
    if (entry.subject.file == device.file && entry.subject.device == device.id) sweeps.push_back(&entry);
  }
  if (sweeps.empty()) return "";
  const auto portable = portable_on(advice, device.file, device.id);
  std::string text;
  if (portable.size() > 1 || (portable.size() == 1 && portable[0]->sweeps > 1)) {
    text = portable_text(portable);
  } else {
    const LocalAdvice* costliest = *std::max_element(sweeps.begin(), sweeps.end(), [](auto* a, auto* b) {
      return a->driver_slowdown < b->driver_slowdown;
    });
    sweeps = {costliest};
    text =
        fmt::format("the best local size (work-items per group) that was tried for {} {} elements is {}",
                    subject_text(costliest->subject),
                    size_span_text(costliest->size_from, costliest->size_to), extent_text(costliest->best));
  }
  const bool sure = std::all_of(sweeps.begin(), sweeps.end(), [](auto* sweep) { return sweep->sure; });
  return fmt::format("On {}, {}.{}", device.name, text,
                     sure ? driver_sentence(sweeps) : std::string(unsure_sentence));
}

// Those of CPUs only if there is no other, since the tables have them all.
std::vector<std::string> local_sentences(const Advice& advice, uint64_t file) {
  std::vector<std::string> sentences;
  for (const bool of_cpus : {false, true}) {
    for (const NamedDevice& device : advice.devices) {
      if (device.file != file || device.is_cpu != of_cpus) continue;
      if (std::string text = local_sentence(advice, device); !text.empty())
        sentences.push_back(std::move(text));
    }
    if (!sentences.empty()) break;
  }
  return sentences;
}

// It names the devices, since one on which no local sizes were tried has no say in it.
std::string sentence_for_all(const Advice& advice, const std::vector<const PortableAdvice*>& entries) {
  std::vector<std::string> swept;
  for (const NamedDevice& device : advice.devices) {
    if (!portable_on(advice, device.file, device.id).empty())
      swept.push_back(advice.runs[device.file] + "'s " + device.name);
  }
  const bool sure =
      std::all_of(advice.local_sizes.begin(), advice.local_sizes.end(), std::mem_fn(&LocalAdvice::sure));
  return fmt::format("To suit {} at once, {}.{}", and_list(swept, 6), portable_text(entries),
                     sure ? "" : unsure_sentence);
}

}  // namespace

std::vector<std::string> headline_of(const Advice& advice) {
  std::vector<std::string> lines;
  size_t files_with_local_sizes = 0;
  for (uint64_t file = 0; file < advice.runs.size(); ++file) {
    const std::vector<std::string> winners = winner_sentences(advice, file);
    for (const auto& sentences : {speed_sentences(advice, file), copy_sentences(advice, file),
                                  winners.empty() ? local_sentences(advice, file) : winners}) {
      for (const std::string& sentence : sentences) lines.push_back(advice.in_run(file, sentence));
    }
    if (std::any_of(advice.portable.begin(), advice.portable.end(),
                    [&](auto& entry) { return entry.file == file; }))
      ++files_with_local_sizes;
  }
  const auto everywhere = portable_on(advice, std::nullopt, "all");
  if (files_with_local_sizes > 1 && !everywhere.empty())
    lines.push_back(sentence_for_all(advice, everywhere));
  return lines;
}

}  // namespace clsweep
