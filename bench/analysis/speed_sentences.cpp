#include "analysis/speed_sentences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "analysis/standings.hpp"
#include "analysis/wording.hpp"

namespace clsweep {
namespace {

std::string span_text(const Standing& first, const Standing& last) {
  return size_span_text(first.spec().size, last.spec().size);
}

// The others by how far they are behind all the leaders, the nearest first. Each has the leaders' ratios.
std::vector<std::pair<std::vector<double>, std::string>> followers_of(const Standing& standing) {
  std::vector<std::pair<std::vector<double>, std::string>> followers;
  for (const std::string& device : standing.devices) {
    std::vector<double> leads;
    bool is_behind_all = true;
    for (const std::string& leader : standing.leaders) {
      const auto lead = standing.lead(leader, device);
      if (lead) leads.insert(leads.end(), lead->begin(), lead->end());
      is_behind_all &= lead.has_value();
    }
    if (is_behind_all) followers.emplace_back(leads, device);
  }
  std::sort(followers.begin(), followers.end());
  return followers;
}

struct SpeedWording {
  const Advice& advice;
  uint64_t file;

  [[nodiscard]] const std::string& name(const std::string& id) const { return advice.device(file, id).name; }

  [[nodiscard]] bool all_ran(const Standing& standing) const {
    return std::all_of(advice.devices.begin(), advice.devices.end(), [&](const NamedDevice& device) {
      return device.file != file || contains(standing.devices, device.id);
    });
  }

  // "38.0x as fast as OpenMP and 338x as fast as serial": the runner-up, the hosts and the best GPU.
  [[nodiscard]] std::string leads_text(const Standing& standing) const {
    std::vector<std::string> leads;
    const auto is_gpu = [&](const std::string& id) { return !advice.device(file, id).is_cpu; };
    bool has_gpu = std::any_of(standing.leaders.begin(), standing.leaders.end(), is_gpu);
    for (const auto& [ratios, device] : followers_of(standing)) {
      if (leads.empty() || advice.device(file, device).is_host || (is_gpu(device) && !has_gpu))
        leads.push_back(fmt::format("{} as fast as {}", ratios_text(ratios), name(device)));
      has_gpu |= is_gpu(device);
    }
    return and_list(leads);
  }

  [[nodiscard]] std::string opening(const Reign& reign, bool is_only_size = false) const {
    const Standing& last = reign.back();
    const bool is_one_size = reign.size() == 1;
    const std::string work =
        fmt::format("{} {} elements{}", work_text(last.spec()), span_text(reign[0], last),
                    is_only_size ? " (the only size compared)" : "");
    const std::string there = is_one_size ? "" : fmt::format("at {} ", short_extent_text(last.spec().size));
    const std::string leads = leads_text(last);
    if (last.is_decided()) {
      return fmt::format("{} is the fastest{} for {}: {}it is {}.", name(last.leaders[0]),
                         all_ran(last) ? "" : ", of those that ran it,", work, there, leads);
    }
    std::vector<std::string> names;
    for (const std::string& leader : last.leaders) names.push_back(name(leader));
    const std::string who = and_list(names, 4);
    return fmt::format("For {}, {}{}.", work,
                       last.leaders_tie() ? who + " are about equally fast"
                                          : fmt::format("the measurements could not tell which of {} is {}",
                                                        who, names.size() == 2 ? "faster" : "fastest"),
                       leads.empty() ? "" : fmt::format("; {}they are {}", there, leads));
  }

  [[nodiscard]] std::string smaller_sizes(const Contest& contest) const {
    std::vector<std::string> clauses;
    for (auto reign = contest.reigns.begin(); reign + 1 != contest.reigns.end(); ++reign) {
      const Standing& first = reign->front();
      while (!first.is_decided() && reign + 2 != contest.reigns.end() && !reign[1][0].is_decided()) ++reign;
      clauses.push_back(fmt::format(
          "{} {}{}", first.is_decided() ? name(first.leaders[0]) + " is fastest" : "none is clearly ahead",
          span_text(first, reign->back()), clauses.empty() ? " elements" : ""));
    }
    return fmt::format("For smaller sizes of {}, {}.", work_text(contest.largest().spec()),
                       and_list(clauses));
  }

  // The largest sizes come first, unless a GPU is missing there.
  [[nodiscard]] std::vector<std::string> in_full(const Contest& contest) const {
    std::vector<std::string> sentences = {
        opening(contest.reigns.back(), contest.sizes == 1 && !contest.has_other_sizes)};
    if (contest.reigns.size() > 1) sentences.push_back(smaller_sizes(contest));
    if (contest.beyond.empty()) return sentences;
    std::vector<std::string> absent;
    bool lacks_gpu = false;
    for (const std::string& id : contest.largest().devices) {
      if (contains(contest.beyond.back().devices, id)) continue;
      absent.push_back(name(id));
      lacks_gpu |= !advice.device(file, id).is_cpu;
    }
    sentences.insert(lacks_gpu ? sentences.end() : sentences.begin(),
                     fmt::format("{} {} {} no result there to compare.", opening(contest.beyond),
                                 and_list(absent, 4), absent.size() == 1 ? "has" : "have"));
    return sentences;
  }

  // One for each leader of the contests from `told` on, and one for those that have none.
  [[nodiscard]] std::vector<std::string> further(const std::vector<Contest>& contests, size_t told) const {
    const auto leader_of = [](const Contest& contest) {
      return contest.largest().is_decided() ? contest.largest().leaders[0] : "";
    };
    std::vector<std::string> leaders;
    for (const Contest& contest : std::span(contests).subspan(told)) {
      if (!contains(leaders, leader_of(contest))) leaders.push_back(leader_of(contest));
    }
    std::stable_partition(leaders.begin(), leaders.end(), [](auto& leader) { return !leader.empty(); });
    std::vector<std::string> sentences;
    for (const std::string& leader : leaders) {
      // A workload goes without its type if all its types are in this sentence.
      std::set<std::string> elsewhere;
      for (size_t k = 0; k < contests.size(); ++k) {
        if (k < told || leader_of(contests[k]) != leader)
          elsewhere.insert(contests[k].largest().spec().workload);
      }
      std::vector<std::string> works;
      std::vector<double> leads;
      bool everyone = true;
      for (const Contest& contest : std::span(contests).subspan(told)) {
        if (leader_of(contest) != leader) continue;
        const Standing& last = contest.largest();
        const std::string work =
            elsewhere.contains(last.spec().workload) ? work_text(last.spec()) : last.spec().workload;
        if (!contains(works, work)) works.push_back(work);
        if (last.is_decided()) {
          const std::vector<double> lead = followers_of(last)[0].first;
          leads.insert(leads.end(), lead.begin(), lead.end());
        }
        everyone &= all_ran(last);
      }
      const std::string start =
          fmt::format("For {}, {}, ", and_list(works, 8),
                      everyone ? "at the largest size that all devices ran"
                               : "among the devices that ran the largest size compared");
      sentences.push_back(start + (leader.empty() ? "no device is clearly the fastest."
                                                  : fmt::format("{} is the fastest: {} as fast as the next.",
                                                                name(leader), ratios_text(leads))));
    }
    return sentences;
  }
};

}  // namespace

std::vector<std::string> speed_sentences(const Advice& advice, uint64_t file) {
  std::vector<Contest> contests = contests_of(advice, file);
  // The workloads whose copies were counted are those that were run to find a crossover.
  std::set<std::string> copied;
  for (const Comparison& comparison : advice.comparisons) {
    if (comparison.file == file && comparison.spec.twin) copied.insert(*comparison.spec.twin);
  }
  const auto weight = [&](const Contest& contest) {
    const size_t sizes = contest.sizes + contest.beyond.size();
    return std::pair(sizes > 1 && copied.contains(contest.largest().spec().workload), sizes);
  };
  std::stable_sort(contests.begin(), contests.end(), [&](auto& a, auto& b) { return weight(a) > weight(b); });
  const SpeedWording wording{advice, file};
  std::vector<std::string> sentences;
  size_t told = 0;
  for (const Contest& contest : contests) {
    // Of many workloads at most two are told in full, and the rest share a sentence.
    if (contests.size() > 3 && told >= (contest.sizes > 1 ? 2U : 1U)) break;
    for (std::string& sentence : wording.in_full(contest)) sentences.push_back(std::move(sentence));
    ++told;
  }
  for (std::string& sentence : wording.further(contests, told)) sentences.push_back(std::move(sentence));
  return sentences;
}

std::string duel_text(const Advice& advice, const Comparison& comparison) {
  const std::string& device = advice.device(comparison.file, comparison.spec.device).name;
  const std::string& other = advice.device(comparison.file, comparison.against.device).name;
  switch (comparison.verdict) {
    case Verdict::faster:
      return fmt::format("{} is {} as fast as {}", device, ratios_text(ratios_to_tell(comparison)), other);
    case Verdict::slower:
      return fmt::format("{} is {} as fast as {}", other, ratios_text(ratios_to_tell(comparison, true)),
                         device);
    case Verdict::tie:
      return fmt::format("{} and {} are about equally fast", device, other);
    case Verdict::unknown:
      break;
  }
  return fmt::format("the measurements could not tell which of {} and {} is faster", device, other);
}

}  // namespace clsweep
