#include "analysis/wording.hpp"

#include <fmt/format.h>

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

// For each host, the workload that was compared over the widest range.
std::vector<std::string> offload_sentences(const Advice& advice, const DeviceKey& device) {
  const auto breadth = [](const OffloadAdvice& entry) {
    return std::pair(entry.with_transfers.has_value(), entry.resident.largest / entry.resident.smallest);
  };
  std::map<std::string, const OffloadAdvice*> widest;
  for (const OffloadAdvice& entry : advice.offload) {
    if (key_of(entry.subject) != device) continue;
    const OffloadAdvice*& kept = widest[entry.host];
    if (kept == nullptr || breadth(entry) > breadth(*kept)) kept = &entry;
  }
  std::vector<std::string> sentences;
  for (const auto& [host, entry] : widest) {
    std::string text =
        fmt::format("{} {} {} {}", subject_text(entry->subject),
                    entry->resident.from ? "beats" : "never beats", host == "openmp" ? "OpenMP" : host,
                    entry->resident.from ? crossover_text(entry->resident) : "in the range measured");
    if (entry->with_transfers && entry->resident.from)
      text += "; with transfers, " + crossover_text(*entry->with_transfers);
    sentences.push_back(text);
  }
  return sentences;
}

std::string fastest_sentence(const FastestCase& entry) {
  return fmt::format("{} at {} is fastest with local size {}: {}{}", subject_text(entry.subject),
                     short_extent_text(entry.size), entry.local.empty() ? "auto" : extent_text(entry.local),
                     seconds_text(entry.seconds),
                     entry.tied.empty() ? "" : fmt::format(", tied with {} more", entry.tied.size()));
}

}  // namespace

std::string times_text(double ratio) { return significant(ratio, ratio < 1 ? 2 : 3) + "x"; }

std::string subject_text(const Subject& subject) {
  return trim(fmt::format("{} {} {}", subject.workload, name_of(subject.type), params_text(subject.params)));
}

std::string crossover_text(const Crossover& crossover) {
  if (!crossover.from) return "never in the range measured";
  const std::string size = short_extent_text({*crossover.from});
  if (crossover.smallest == crossover.largest)
    return fmt::format("at {} elements, the only size measured", size);
  return fmt::format("from {} elements{}", size,
                     *crossover.from == crossover.smallest ? ", the fewest measured" : "");
}

std::string driver_text(const LocalAdvice& advice) {
  if (!advice.driver_slowdown) return "not measured";
  return advice.driver_tied ? "as good" : times_text(*advice.driver_slowdown) + " the time";
}

std::vector<std::string> headline_of(const Advice& advice, bool several_files) {
  std::map<DeviceKey, std::string> devices;
  const auto note = [&](const Subject& subject) {
    devices[key_of(subject)] = several_files ? subject.device_name : subject.device;
  };
  for (const auto& entry : advice.local_sizes) note(entry.subject);
  for (const auto& entry : advice.offload) note(entry.subject);
  for (const auto& entry : advice.fastest) note(entry.subject);

  std::vector<std::string> lines;
  for (const auto& [device, label] : devices) {
    std::vector<std::string> sentences;
    for (const FastestCase& entry : advice.fastest) {
      if (key_of(entry.subject) == device) sentences.push_back(fastest_sentence(entry));
    }
    if (sentences.empty()) sentences.push_back(local_sentence(advice, device));
    for (const std::string& sentence : offload_sentences(advice, device)) sentences.push_back(sentence);
    for (const std::string& sentence : sentences) {
      if (!sentence.empty()) lines.push_back(fmt::format("{}: {}.", label, sentence));
    }
  }
  for (const PortableAdvice& entry : advice.portable) {
    if (entry.file || devices.size() < 2) continue;
    lines.push_back(fmt::format("All devices: local size {} takes at worst {} the best time.",
                                extent_text(entry.local), times_text(entry.worst_slowdown)));
  }
  return lines;
}

}  // namespace clsweep
