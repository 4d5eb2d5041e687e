#include "analysis/tuning.hpp"

#include "analysis/ranking.hpp"
#include "analysis/summary.hpp"

namespace clsweep {
namespace {

constexpr size_t most_leaders = 10;

auto search_of(const Case& spec) { return std::tuple(spec.device, spec.workload, spec.size, spec.cold()); }

Leader leader_of(const Result& result, double gain, bool tied) {
  const Estimate& seconds = *result.seconds;
  return {.name = result.spec.name,
          .params = result.spec.params,
          .local = result.spec.local,
          .seconds = seconds.median,
          .low = seconds.low,
          .high = seconds.high,
          .timer = result.timer,
          .gb_per_s = result.gb_per_s(),
          .gops = result.gops(),
          .gain = gain,
          .raced = !result.spec.dropped_early(),
          .tied = tied};
}

FastestCase answer_of(const Run& run, uint64_t file, const std::vector<const Result*>& results) {
  const std::vector<Ranked> ranked = ranking(contenders_among(results));
  const Result& winner = *ranked[0].result;
  // A few times of the other clock do not move a median. Where they are not few, all take the wall clock.
  const auto has_winners_clock = [&](const Result* result) { return result->timer == winner.timer; };
  const bool by_wall =
      2 * std::count_if(results.begin(), results.end(), has_winners_clock) <= std::ssize(results);
  const auto time_of = [&](const Result* result) {
    return by_wall ? *result->wall_seconds : result->seconds->median;
  };
  std::vector<double> times(results.size());
  std::transform(results.begin(), results.end(), times.begin(), time_of);
  FastestCase answer{.subject = subject_of(run, file, winner.spec),
                     .size = winner.spec.size,
                     .local = winner.spec.local,
                     .seconds = winner.seconds->median,
                     .name = winner.spec.name,
                     .global = winner.spec.global,
                     .raced = !winner.spec.dropped_early(),
                     .audit = winner.audit,
                     .ok_trials = results.size(),
                     .median_seconds = median_of(times),
                     .effects = effects_of(results)};
  const auto list = [&](const Result& result, bool tied) {
    if (answer.best.size() < most_leaders)
      answer.best.push_back(leader_of(result, answer.median_seconds / time_of(&result), tied));
  };
  for (const Ranked& entry : ranked) {
    const bool tied =
        answer.raced && entry.result != &winner && is_tied(entry, ranked[0], run.device(winner.spec.device));
    if (tied) answer.tied.push_back(entry.result->spec.name);
    list(*entry.result, tied);
  }
  std::vector<const Result*> others = results;
  std::erase_if(others, [&](const Result* r) {
    return !answer.raced || !r->spec.dropped_early() || !has_winners_clock(r);
  });
  for (const Ranked& entry : ranking(others)) list(*entry.result, false);
  return answer;
}

}  // namespace

const Result* winner_among(const std::vector<const Result*>& ok_cases) {
  return ok_cases.empty() ? nullptr : ranking(contenders_among(ok_cases))[0].result;
}

bool was_searched(const Run& run) {
  return std::any_of(run.results.begin(), run.results.end(),
                     [](auto& r) { return r.spec.trial.has_value(); });
}

Params macros_among(Params params) {
  params.erase("cold");
  return params;
}

Params without_macros(Params params) {
  std::erase_if(params, [](const auto& param) { return param.first != "cold"; });
  return params;
}

void add_fastest(const Run& run, uint64_t file, Advice& advice) {
  std::map<decltype(search_of({})), uint64_t> tried;
  for (const Result& result : run.results) {
    if (result.spec.group == Group::user && !result.pending) ++tried[search_of(result.spec)];
  }
  for (const auto& results : grouped(run, search_of)) {
    const Case& spec = results[0]->spec;
    if (spec.group != Group::user) continue;
    FastestCase& answer = advice.fastest.emplace_back(answer_of(run, file, results));
    answer.trials = std::max(tried[search_of(spec)], answer.ok_trials);
    for (const SearchedSpace& space : run.info.spaces) {
      if (space.device == spec.device && space.size == spec.size && space.cold == spec.cold())
        answer.valid = space.valid;
    }
  }
}

}  // namespace clsweep
