#include <fmt/format.h>

#include "analysis/speed_sentences.hpp"
#include "analysis/standings.hpp"
#include "analysis/wording.hpp"

namespace clsweep {
namespace {

std::string repayment_sentence(const Advice& advice, const Comparison& last) {
  for (const OffloadAdvice& entry : advice.offload) {
    const Subject& subject = entry.subject;
    if (subject.file == last.file && subject.device == last.spec.device &&
        entry.host == last.against.device && subject.workload == last.against.workload &&
        subject.type == last.spec.type && entry.launches_to_repay > 1U)
      return fmt::format(" At that size, {} launches on the same data repay the copies.",
                         *entry.launches_to_repay);
  }
  return "";
}

// Of the largest sizes, as far down as their verdict holds.
std::string copy_sentence(const Advice& advice, const SpeedUps& speed_ups) {
  const Comparison& last = *speed_ups.rbegin()->second;
  const Comparison* first = &last;
  for (auto at = speed_ups.rbegin(); at != speed_ups.rend() && at->second->verdict == last.verdict; ++at)
    first = at->second;
  const std::string start = "If the data must be copied to the device and back for every launch";
  const std::string work = fmt::format("{} {} elements", work_text(last.against),
                                       size_span_text(first->spec.size, last.spec.size));
  if (last.verdict == Verdict::tie || last.verdict == Verdict::unknown)
    return fmt::format("{}, {} for {}.", start, duel_text(advice, last), work);
  return fmt::format(
      "{}, {} is {} than {} for {}: {} as fast{}.{}", start, advice.device(last.file, last.spec.device).name,
      verdict_text(last.verdict), advice.device(last.file, last.against.device).name, work,
      ratios_text(ratios_to_tell(last)), first == &last ? "" : " at " + short_extent_text(last.spec.size),
      last.verdict == Verdict::slower ? repayment_sentence(advice, last) : "");
}

}  // namespace

std::vector<std::string> copy_sentences(const Advice& advice, uint64_t file) {
  // For each workload: the GPU, or else the device, that gains most without the copies, against the host that
  // it gains least on among those that ran the largest size.
  const auto largest = [](const Rivalry& rivalry) -> const Comparison& {
    return *rivalry.resident.rbegin()->second;
  };
  std::vector<Rivalry> rivalries = rivalries_of(advice, file);
  std::erase_if(rivalries, [&](const Rivalry& rivalry) {
    return rivalry.with_copies.empty() || !advice.device(file, largest(rivalry).against.device).is_host ||
           !fits_a_sentence(largest(rivalry));
  });
  const auto work_of = [&](const Rivalry& one) {
    return std::tie(largest(one).spec.workload, largest(one).spec.type);
  };
  const auto hardness = [&](const Rivalry& one) {
    return std::pair(one.resident.rbegin()->first, -largest(one).ratio);
  };
  const auto interest = [&](const Rivalry& one) {
    return std::pair(!advice.device(file, largest(one).spec.device).is_cpu, largest(one).ratio);
  };
  std::vector<const Rivalry*> chosen;
  for (const Rivalry& rivalry : rivalries) {
    const auto is_harder = [&](const Rivalry& other) {
      return work_of(other) == work_of(rivalry) &&
             largest(other).spec.device == largest(rivalry).spec.device &&
             hardness(other) > hardness(rivalry);
    };
    if (std::any_of(rivalries.begin(), rivalries.end(), is_harder)) continue;
    const auto same = std::find_if(chosen.begin(), chosen.end(), [&](const Rivalry* other) {
      return largest(*other).spec.workload == largest(rivalry).spec.workload;
    });
    if (same == chosen.end()) {
      chosen.push_back(&rivalry);
    } else if (work_of(**same) == work_of(rivalry) && interest(rivalry) > interest(**same)) {
      *same = &rivalry;
    }
  }
  std::vector<std::string> sentences;
  sentences.reserve(chosen.size());
  for (const Rivalry* rivalry : chosen) sentences.push_back(copy_sentence(advice, rivalry->with_copies));
  return sentences;
}

}  // namespace clsweep
