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

std::string ratios_text(const std::vector<double>& ratios) {
  const auto [least, most] = std::minmax_element(ratios.begin(), ratios.end());
  return times_text(*least) + (times_text(*least) == times_text(*most) ? "" : " to " + times_text(*most));
}

// The others by how far they are behind all the leaders, the nearest first. Each has a ratio for each leader.
std::vector<std::pair<std::vector<double>, std::string>> followers_of(const Standing& standing) {
  std::vector<std::pair<std::vector<double>, std::string>> followers;
  for (const std::string& device : standing.devices) {
    std::vector<double> leads;
    for (const std::string& leader : standing.leaders) {
      if (const auto lead = standing.lead(leader, device)) leads.push_back(*lead);
    }
    if (leads.size() == standing.leaders.size()) followers.emplace_back(leads, device);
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

  // "38.0x as fast as OpenMP and 338x as fast as serial": the runner-up and the hosts.
  [[nodiscard]] std::string leads_text(const Standing& standing) const {
    std::vector<std::string> leads;
    for (const auto& [ratios, device] : followers_of(standing)) {
      if (leads.empty() || advice.device(file, device).is_host)
        leads.push_back(fmt::format("{} as fast as {}", ratios_text(ratios), name(device)));
    }
    return and_list(leads);
  }

  [[nodiscard]] std::string opening(const Contest& contest) const {
    const Standing& last = contest.largest();
    const bool is_one_size = contest.reigns.back().size() == 1;
    const std::string work =
        fmt::format("{} {} elements{}", work_text(last.spec()), span_text(contest.reigns.back()[0], last),
                    contest.sizes == 1 && !contest.has_other_sizes ? " (the only size compared)" : "");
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
        if (last.is_decided()) leads.push_back(followers_of(last)[0].first[0]);
        everyone &= all_ran(last);
      }
      const std::string start =
          fmt::format("For {}, at the largest size{}, ", and_list(works, 8),
                      everyone ? " that all devices ran" : " and among the devices that ran it");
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
    return std::pair(contest.sizes > 1 && copied.contains(contest.largest().spec().workload), contest.sizes);
  };
  std::stable_sort(contests.begin(), contests.end(), [&](auto& a, auto& b) { return weight(a) > weight(b); });
  const SpeedWording wording{advice, file};
  std::vector<std::string> sentences;
  size_t told = 0;
  for (const Contest& contest : contests) {
    // Of many workloads at most two are told in full, and the rest share a sentence.
    if (contests.size() > 3 && told >= (contest.sizes > 1 ? 2U : 1U)) break;
    sentences.push_back(wording.opening(contest));
    if (contest.reigns.size() > 1) sentences.push_back(wording.smaller_sizes(contest));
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
      return fmt::format("{} is {} as fast as {}", device, times_text(comparison.ratio), other);
    case Verdict::slower:
      return fmt::format("{} is {} as fast as {}", other, times_text(1 / comparison.ratio), device);
    case Verdict::tie:
      return fmt::format("{} and {} are about equally fast", device, other);
    case Verdict::unknown:
      break;
  }
  return fmt::format("the measurements could not tell which of {} and {} is faster", device, other);
}

}  // namespace clsweep
