#include "user_kernel/vote.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "user_kernel/judging.hpp"

namespace clsweep {
namespace {

// A lead of one vote can be luck. But where answers simply differ, more trials would settle nothing.
constexpr size_t convincing_lead = 3;
constexpr size_t most_voters_needed = 30;

using Tally = std::map<double, size_t>;

bool has_a_vote(const Result& result) { return !result.spec.trial || result.spec.trial->by_chance; }

struct Commonest {
  std::optional<double> answer;
  size_t lead = 0;
  size_t voters = 0;
};

// An answer below 0 was not stored, and agrees with nothing.
Commonest commonest_in(const Tally& tally) {
  Commonest found;
  std::vector<std::pair<size_t, double>> ranks = {{0, -1}, {0, -1}};
  for (const auto& [answer, count] : tally) {
    found.voters += count;
    if (answer >= 0) ranks.emplace_back(count, answer);
  }
  std::sort(ranks.rbegin(), ranks.rend());
  found.lead = ranks[0].first - ranks[1].first;
  if (found.lead > 0) found.answer = ranks[0].second;
  return found;
}

// All have a say if no random trial is left to ask.
std::optional<double> commonest_among(const std::map<double, std::vector<Result*>>& answers) {
  Tally voters;
  Tally all;
  for (const auto& [answer, cases] : answers) {
    all[answer] = cases.size();
    for (const Result* result : cases) {
      if (has_a_vote(*result)) ++voters[answer];
    }
  }
  return commonest_in(voters.empty() ? all : voters).answer;
}

}  // namespace

bool Vote::add(const Result& result) {
  bool changed = false;
  for (const auto& [metric, answer] : result.metrics) {
    if (!metric.starts_with(answer_metric) || !has_a_vote(result)) continue;
    Tally& tally = tallies_[{result.spec.size, result.spec.type, metric}];
    const auto before = commonest_in(tally).answer;
    ++tally[answer];
    changed |= commonest_in(tally).answer != before;
  }
  return changed;
}

bool Vote::is_open(const Extent& size) const {
  return std::any_of(tallies_.begin(), tallies_.end(), [&](const auto& entry) {
    const Commonest found = commonest_in(entry.second);
    return std::get<0>(entry.first) == size && found.lead < convincing_lead &&
           found.voters < most_voters_needed;
  });
}

bool Vote::is_settled(const Extent& size) const {
  return !is_open(size) && std::any_of(tallies_.begin(), tallies_.end(),
                                       [&](const auto& entry) { return std::get<0>(entry.first) == size; });
}

bool Vote::is_against(const Result& result) const {
  return std::any_of(result.metrics.begin(), result.metrics.end(), [&](const auto& metric) {
    const auto tally = tallies_.find({result.spec.size, result.spec.type, metric.first});
    return tally != tallies_.end() &&
           commonest_in(tally->second).answer.value_or(metric.second) != metric.second;
  });
}

void settle_disagreements(std::vector<Result>& results) {
  // By type, size and buffer, then by answer.
  std::map<std::pair<std::pair<Type, Extent>, std::string>, std::map<double, std::vector<Result*>>> votes;
  for (Result& result : results) {
    for (const auto& [metric, answer] : result.metrics) {
      if (metric.starts_with(answer_metric))
        votes[{{result.spec.type, result.spec.size}, metric}][answer].push_back(&result);
    }
  }
  for (const auto& [subject, answers] : votes) {
    const std::optional<double> decided = commonest_among(answers);
    const std::string buffer = subject.second.substr(answer_metric.size());
    double gap = 0;
    for (const auto& [answer, cases] : answers) {
      for (const Result* result : cases)
        gap = std::max(gap, metric_of(*result, gap_metric, buffer).value_or(0));
    }
    for (const auto& [answer, cases] : answers) {
      if (answer == decided) continue;
      const std::string against =
          decided ? fmt::format("the answer of {} other cases, such as {}", answers.at(*decided).size(),
                                answers.at(*decided)[0]->spec.name)
                  : "that of other cases, and no answer is the commonest";
      for (Result* result : cases) {
        const auto sum = metric_of(*result, sum_metric, buffer);
        const std::string other_cause =
            sum       ? "."
            : gap > 0 ? "." + rounding_advice(gap)
                      : fmt::format(", or --reduce {}=sum if it holds partial sums.", buffer);
        result->fail(Cause::disagreement,
                     fmt::format("{} differs from {}. Give --expect {}=FILE.npy to tell which is right{}",
                                 sum ? fmt::format("The sum of {}, {:.9g},", buffer, *sum) : buffer, against,
                                 buffer, other_cause));
      }
    }
  }
}

void withhold_unjudged(Run& run) {
  const auto votes = [](const Result& result) {
    return std::any_of(result.metrics.begin(), result.metrics.end(),
                       [](const auto& metric) { return metric.first.starts_with(answer_metric); });
  };
  std::map<std::pair<Type, Extent>, size_t> voters;
  std::vector<std::string> waiting;
  for (const Result& result : run.results) {
    voters[{result.spec.type, result.spec.size}] += votes(result) ? 1 : 0;
    if (result.pending) waiting.push_back(result.spec.name);
  }
  for (const auto& [name, record] : run.unfinished) waiting.push_back(name);
  for (Result& result : run.results) {
    if (!votes(result) || voters[{result.spec.type, result.spec.size}] > 1) continue;
    const std::string size = fmt::format("/size:{}/", extent_text(result.spec.size));
    // A search has no list of the cases that were still to come.
    if (!result.spec.trial && std::none_of(waiting.begin(), waiting.end(),
                                           [&](auto& name) { return name.find(size) != std::string::npos; }))
      continue;
    result.fail(
        Cause::interrupted,
        "The run was interrupted before another case could confirm this one's answer; --resume takes it up.");
    result.pending = true;
  }
}

}  // namespace clsweep
