#include "analysis/wording.hpp"

#include <fmt/format.h>

#include <functional>
#include <set>

#include "model/text.hpp"

namespace clsweep {
namespace {

using DeviceKey = std::pair<uint64_t, std::string>;

DeviceKey key_of(const Subject& subject) { return {subject.file, subject.device}; }

std::string local_sentence(const Advice& advice, const DeviceKey& device) {
  const LocalAdvice* costliest = nullptr;
  for (const LocalAdvice& entry : advice.local_sizes) {
    if (key_of(entry.subject) != device) continue;
    if (costliest == nullptr || entry.driver_slowdown > costliest->driver_slowdown) costliest = &entry;
  }
  if (costliest == nullptr) return {};
  std::string text =
      fmt::format("local size {} for {}", extent_text(costliest->best), subject_text(costliest->subject));
  if (!costliest->sure) return text + ", but from too few samples to be sure";
  if (costliest->driver_slowdown) text += fmt::format(" (the driver's choice: {})", driver_text(*costliest));
  for (const PortableAdvice& entry : advice.portable) {
    if (entry.file != device.first || entry.device != device.second || entry.sweeps < 2) continue;
    text += fmt::format("; {} for all {}D cases, at worst {} the best time", extent_text(entry.local),
                        entry.dimensions, times_text(entry.worst_slowdown));
  }
  return text;
}

// "faster at 4M to 64M elements (6.00x to 29.9x); slower at 1K (0.23x)", the largest sizes first.
std::string verdicts_text(const SpeedUps& speed_ups) {
  std::vector<std::vector<const Comparison*>> stretches;
  for (const auto& [size, comparison] : speed_ups) {
    if (stretches.empty() || stretches.back()[0]->verdict != comparison->verdict) stretches.emplace_back();
    stretches.back().push_back(comparison);
  }
  std::string text;
  for (auto stretch = stretches.rbegin(); stretch != stretches.rend(); ++stretch) {
    const auto span = [&](const std::function<std::string(const Comparison&)>& word) {
      if (stretch->size() == 1) return word(*stretch->front());
      return word(*stretch->front()) + (stretch->size() == 2 ? " and " : " to ") + word(*stretch->back());
    };
    text +=
        fmt::format("{}{} at {}{} ({})", text.empty() ? "" : "; ", verdict_text(stretch->front()->verdict),
                    span([](auto& c) { return short_extent_text(c.spec.size); }),
                    text.empty() ? " elements" : "", span([](auto& c) { return times_text(c.ratio); }));
  }
  return text;
}

// Whether one sentence can say that the device is faster at this work. Parameters of a workload's own make
// other problems, and a probe of the hardware is no work that a program would offload.
bool fits_a_sentence(const Comparison& any) {
  return any.against.params.size() == any.against.params.count("threads") &&
         any.spec.group != Group::hierarchy && any.spec.role != Role::matrix_units;
}

// Against each host, the workload that was compared over the widest range. Any other whose copies were
// counted follows, against the stronger host alone.
std::vector<std::string> comparison_sentences(std::vector<Rivalry> rivalries, const Run& run,
                                              const std::string& device) {
  const auto any = [](const Rivalry& rivalry) { return rivalry.resident.begin()->second; };
  std::erase_if(rivalries, [&](const Rivalry& rivalry) {
    const Comparison& one = *any(rivalry);
    return one.spec.device != device || !run.device(one.against.device).is_host() || !fits_a_sentence(one);
  });
  const auto order = [&](const Rivalry& rivalry) {
    return std::tuple(run.device(any(rivalry)->against.device).kind, rivalry.with_copies.empty(),
                      SIZE_MAX - rivalry.resident.size());
  };
  std::stable_sort(rivalries.begin(), rivalries.end(), [&](auto& a, auto& b) { return order(a) < order(b); });

  std::vector<std::string> sentences;
  std::set<std::string> workloads;
  const auto add = [&](const Rivalry& rivalry) {
    const Case& spec = any(rivalry)->spec;
    workloads.insert(spec.workload);
    const std::string subject = fmt::format("{} {} against {}", spec.workload, name_of(spec.type),
                                            executor_text(any(rivalry)->against.device));
    sentences.push_back(fmt::format("{}: {}", subject, verdicts_text(rivalry.resident)));
    if (!rivalry.with_copies.empty())
      sentences.push_back(fmt::format("{}, copies counted: {}", subject, verdicts_text(rivalry.with_copies)));
  };
  std::set<std::string> hosts;
  for (const Rivalry& rivalry : rivalries) {
    if (hosts.insert(any(rivalry)->against.device).second) add(rivalry);
  }
  for (const Rivalry& rivalry : rivalries) {
    if (!rivalry.with_copies.empty() && !workloads.contains(any(rivalry)->spec.workload)) add(rivalry);
  }
  return sentences;
}

std::string fastest_sentence(const FastestCase& entry) {
  return fmt::format("{} at {} is fastest with local size {}: {}{}{}", subject_text(entry.subject),
                     short_extent_text(entry.size), entry.local.empty() ? "auto" : extent_text(entry.local),
                     seconds_text(entry.seconds),
                     entry.tied.empty() ? "" : fmt::format(", tied with {} more", entry.tied.size()),
                     entry.raced ? "" : ", but from too few samples to be sure");
}

}  // namespace

std::string times_text(double ratio) { return significant(ratio, ratio < 1 ? 2 : 3) + "x"; }

std::string_view verdict_text(Verdict verdict) {
  return std::array{"faster", "slower", "no difference", "could not tell"}[static_cast<size_t>(verdict)];
}

std::string executor_text(const std::string& id) { return id == "openmp" ? "OpenMP" : id; }

std::string margin_text(double share) {
  return "±" +
         (share < 0.0095 ? significant(std::max(100 * share, 0.1), 1) : fmt::format("{:.0f}", 100 * share)) +
         "%";
}

std::string comparison_text(const Comparison& comparison) {
  const double share =
      std::max(comparison.high / comparison.ratio - 1, 1 - comparison.low / comparison.ratio);
  const std::string interval = share < 0.5 ? margin_text(share)
                                           : fmt::format("({} to {})", significant(comparison.low, 2),
                                                         significant(comparison.high, 2));
  return fmt::format("{} {} {}", times_text(comparison.ratio), interval, verdict_text(comparison.verdict));
}

std::string subject_text(const Subject& subject) {
  return trim(fmt::format("{} {} {}", subject.workload, name_of(subject.type), params_text(subject.params)));
}

std::string crossover_text(const Crossover& crossover) {
  if (!crossover.from_size) return "none shown";
  const std::string size = short_extent_text(*crossover.from_size);
  if (crossover.smallest == crossover.largest)
    return fmt::format("at {} elements, the only size measured", size);
  return fmt::format("from {} elements{}", size,
                     crossover.from == crossover.smallest ? ", the fewest measured" : "");
}

std::string driver_text(const LocalAdvice& advice) {
  if (!advice.driver_slowdown) return "not measured";
  return advice.driver_tied ? "as good" : times_text(*advice.driver_slowdown) + " the time";
}

std::vector<std::string> headline_of(const Advice& advice, std::span<const Run> runs) {
  std::map<DeviceKey, std::string> devices;
  const auto note = [&](const Subject& subject) {
    devices[key_of(subject)] = runs.size() > 1 ? subject.device_name : subject.device;
  };
  for (const auto& entry : advice.local_sizes) note(entry.subject);
  for (const auto& entry : advice.fastest) note(entry.subject);
  const size_t swept_devices = devices.size();
  for (const auto& entry : advice.comparisons) note(subject_of(runs[entry.file], entry.file, entry.spec));

  std::vector<std::string> lines;
  for (const auto& [device, label] : devices) {
    std::vector<std::string> sentences;
    for (const FastestCase& entry : advice.fastest) {
      if (key_of(entry.subject) == device) sentences.push_back(fastest_sentence(entry));
    }
    if (sentences.empty()) sentences.push_back(local_sentence(advice, device));
    const auto& [file, id] = device;
    for (const std::string& sentence : comparison_sentences(rivalries_of(advice, file), runs[file], id))
      sentences.push_back(sentence);
    for (const std::string& sentence : sentences) {
      if (!sentence.empty()) lines.push_back(fmt::format("{}: {}.", label, sentence));
    }
  }
  for (const PortableAdvice& entry : advice.portable) {
    if (entry.file || swept_devices < 2) continue;
    lines.push_back(fmt::format("All devices: for {}D cases, local size {} takes at worst {} the best time.",
                                entry.dimensions, extent_text(entry.local),
                                times_text(entry.worst_slowdown)));
  }
  return lines;
}

}  // namespace clsweep
