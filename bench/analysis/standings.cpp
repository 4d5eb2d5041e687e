#include "analysis/standings.hpp"

#include "analysis/wording.hpp"

namespace clsweep {
namespace {

// Of several numbers of threads, the best stands for OpenMP.
void add_pair(Standing& standing, const Comparison& comparison) {
  for (const Comparison*& kept : standing.pairs) {
    if (kept->spec.device != comparison.spec.device || kept->against.device != comparison.against.device)
      continue;
    if (comparison.ratio > kept->ratio) kept = &comparison;
    return;
  }
  standing.pairs.push_back(&comparison);
  for (const std::string& device : {comparison.spec.device, comparison.against.device}) {
    if (!contains(standing.devices, device)) standing.devices.push_back(device);
  }
}

// Those that nobody beats. One that is alone in that leads only with those that it does not beat either.
std::vector<std::string> leaders_of(const Standing& standing) {
  const std::vector<std::string>& all = standing.devices;
  std::vector<std::string> unbeaten = all;
  std::erase_if(unbeaten, [&](const std::string& device) {
    return std::any_of(all.begin(), all.end(),
                       [&](auto& other) { return standing.lead(other, device).has_value(); });
  });
  if (unbeaten.size() > 1) return unbeaten;
  std::vector<std::string> leaders = all;
  std::erase_if(leaders,
                [&](auto& device) { return !unbeaten.empty() && standing.lead(unbeaten[0], device); });
  return leaders;
}

Contest contest_of(const std::vector<Standing>& standings) {
  const Standing* fullest = standings.data();
  for (const Standing& standing : standings) {
    if (standing.devices.size() >= fullest->devices.size()) fullest = &standing;
  }
  Contest contest;
  bool is_open = false;
  for (const Standing& standing : standings) {
    const Standing* before = is_open ? &contest.largest() : nullptr;
    is_open = before != nullptr && before->leaders == standing.leaders &&
              before->leaders_tie() == standing.leaders_tie();
    // A size that some did not run cannot name the fastest, but it can end a reign.
    if (standing.devices != fullest->devices) continue;
    if (!is_open) contest.reigns.emplace_back();
    contest.reigns.back().push_back(standing);
    ++contest.sizes;
    is_open = true;
  }
  contest.has_other_sizes = contest.sizes < standings.size();
  const Standing& last = standings.back();
  const auto is_like_last = [&](const Standing& standing) {
    return standing.devices == last.devices && standing.leaders == last.leaders &&
           standing.leaders_tie() == last.leaders_tie();
  };
  if (last.devices != fullest->devices)
    contest.beyond.assign(std::find_if_not(standings.rbegin(), standings.rend(), is_like_last).base(),
                          standings.end());
  return contest;
}

}  // namespace

bool Standing::leaders_tie() const {
  return std::all_of(pairs.begin(), pairs.end(), [&](const Comparison* pair) {
    return pair->verdict == Verdict::tie || !contains(leaders, pair->spec.device) ||
           !contains(leaders, pair->against.device);
  });
}

std::optional<std::vector<double>> Standing::lead(const std::string& device, const std::string& other) const {
  for (const Comparison* pair : pairs) {
    if (pair->verdict == Verdict::faster && pair->spec.device == device && pair->against.device == other)
      return ratios_to_tell(*pair);
    if (pair->verdict == Verdict::slower && pair->spec.device == other && pair->against.device == device)
      return ratios_to_tell(*pair, true);
  }
  return std::nullopt;
}

// Parameters of a workload's own make other problems, and a probe of the hardware is no work that a program
// would offload.
bool fits_a_sentence(const Comparison& comparison) {
  const Case& against = comparison.against;
  return against.params.size() == against.params.count("threads") && against.role != Role::matrix_units &&
         !contains(std::array{Group::hierarchy, Group::transfer, Group::user}, against.group);
}

std::vector<Contest> contests_of(const Advice& advice, uint64_t file) {
  std::map<std::pair<std::string, Type>, size_t> positions;
  std::vector<std::map<std::pair<uint64_t, Extent>, Standing>> problems;
  for (const Comparison& comparison : advice.comparisons) {
    const Case& spec = comparison.spec;
    if (comparison.file != file || spec.twin || !fits_a_sentence(comparison)) continue;
    const auto [place, is_new] = positions.emplace(std::pair(spec.workload, spec.type), problems.size());
    if (is_new) problems.emplace_back();
    add_pair(problems[place->second][{count_of(spec.size), spec.size}], comparison);
  }
  std::vector<Contest> contests;
  for (auto& by_size : problems) {
    std::vector<Standing> standings;
    for (auto& [size, standing] : by_size) {
      std::sort(standing.devices.begin(), standing.devices.end());
      standing.leaders = leaders_of(standing);
      standings.push_back(std::move(standing));
    }
    contests.push_back(contest_of(standings));
  }
  return contests;
}

}  // namespace clsweep
