#include "runner/tuner.hpp"

#include <fmt/format.h>

#include "analysis/tuning.hpp"
#include "runner/audit.hpp"
#include "runner/supervisor.hpp"
#include "user_kernel/vote.hpp"

namespace clsweep {
namespace {

// No noise in a trial's few samples is known to cost more than this.
constexpr double most_finalist_slowdown = 2;
// Under a budget, time is set aside for what follows the trials, but never more than a third.
constexpr double most_reserved_share = 1.0 / 3;
// A finalist is launched about so often, if its launches are long.
constexpr double launches_in_race = 12;

double race_seconds_for(double launch_seconds) { return 0.4 + launches_in_race * launch_seconds; }

double seconds_for_audit(const Tuning& tuning) {
  const RunOptions& options = tuning.campaign.options;
  if (!options.searching.audit) return 0;
  return std::min(std::max(options.budget_seconds.value_or(0) / 6, 3.0), options.sampling.timeout_seconds);
}

Result* winner_of(const std::vector<Result*>& rivals) {
  const Result* winner = winner_among({rivals.begin(), rivals.end()});
  return *std::find(rivals.begin(), rivals.end(), winner);
}

std::vector<Result*> finalists_among(std::vector<Result*> rivals, double seconds) {
  std::vector<double> launch_costs;
  for (const Result* rival : rivals) {
    if (const auto cost = launch_cost_of(*rival)) launch_costs.push_back(*cost);
  }
  const double launch_cost = launch_costs.empty() ? 0 : median_of(launch_costs);
  const auto time_of = [&](const Result* rival) { return time_in_trial(*rival, launch_cost); };
  std::stable_sort(rivals.begin(), rivals.end(), [&](auto* a, auto* b) { return time_of(a) < time_of(b); });
  // An estimate may get a case into the race, but must not keep others out.
  const auto pace = std::find_if(rivals.begin(), rivals.end(), [&](auto* rival) {
    return launch_costs.empty() || rival->timer == Timer::event;
  });
  std::vector<Result*> finalists;
  for (Result* rival : rivals) {
    const double allowance = rival->timer == Timer::event ? 0 : launch_cost;
    if (time_of(rival) > most_finalist_slowdown * time_of(*pace) + allowance) continue;
    seconds -= race_seconds_for(*rival->wall_seconds);
    if (finalists.size() == most_finalists || (finalists.size() >= 2 && seconds < 0)) break;
    finalists.push_back(rival);
  }
  return finalists;
}

// Measures the cases afresh. One that gets no new result keeps its old one.
bool race(const Tuning& tuning, const std::vector<Result>& finalists, double seconds,
          const SignatureSearch& signatures) {
  Campaign& campaign = tuning.campaign;
  Campaign heat{
      {campaign.run.info, campaign.run.devices}, {}, campaign.workloads, campaign.options, campaign.user};
  std::vector<Params> macros;
  for (const Result& finalist : finalists) {
    Case& spec = heat.plan.emplace_back(finalist.spec);
    if (spec.trial) spec.trial->raced = true;
    macros.push_back(spec.params);
    // What passed its trial in time must not fail for the launches that the race adds.
    double& timeout = heat.options.sampling.timeout_seconds;
    timeout = std::max(timeout, std::ceil(3 * race_seconds_for(*finalist.wall_seconds)));
  }
  const RunningWatch watch;
  signatures.find_all(*campaign.user, macros);
  const double estimate = heat.estimated_seconds(heat.unmeasured());
  const auto show = [&](size_t /*cases*/, double done, const Case& /*now*/) {
    tuning.show(done / estimate, fmt::format("racing the best {}", finalists.size()));
  };
  // With the cases of earlier races, so that this one's rounds get other numbers and pass for no pairs of
  // theirs.
  heat.run.results = campaign.run.results;
  std::erase_if(heat.run.results, [&](const Result& result) {
    return result.spec.dropped_early() || std::any_of(finalists.begin(), finalists.end(), [&](auto& f) {
             return f.spec.name == result.spec.name;
           });
  });
  const bool complete = supervise(heat, tuning.journal, {seconds - watch.seconds(), tuning.verbose, show});
  std::map<std::string, const Result*> fresh;
  for (const Result& result : heat.run.results) fresh[result.spec.name] = &result;
  for (Result& result : campaign.run.results) {
    if (fresh.contains(result.spec.name)) result = *fresh.at(result.spec.name);
  }
  campaign.run.info.busy = heat.run.info.busy;
  campaign.run.devices = heat.run.devices;
  return complete;
}

// Races the best of each search for which `is_due` holds. Those that an earlier race had, and this one has
// not, count as dropped again.
bool race_where(
    const Tuning& tuning, const SignatureSearch& signatures,
    const std::function<bool(const std::vector<Result*>& rivals, const std::vector<Result*>& best)>& is_due) {
  const double left = tuning.seconds_left();
  const double seconds = left - std::min(seconds_for_audit(tuning), left / 2);
  const auto groups = rivals_in(tuning.campaign.run);
  std::vector<Result> finalists;
  for (const auto& rivals : groups) {
    const auto best = finalists_among(rivals, seconds / static_cast<double>(groups.size()));
    if (!is_due(rivals, best)) continue;
    for (Result* rival : rivals) {
      if (contains(best, rival)) {
        finalists.push_back(*rival);
      } else if (rival->spec.trial && std::exchange(rival->spec.trial->raced, false)) {
        tuning.journal.append(*rival);
      }
    }
  }
  const bool complete = finalists.empty() || race(tuning, finalists, seconds, signatures);
  if (interrupt_signal() != 0) throw Stopped();
  settle_disagreements(tuning.campaign.run.results);
  return complete;
}

// Until each winner is one that Oclgrind has not faulted.
void audit_down_the_ranks(const Tuning& tuning, const SignatureSearch& signatures) {
  if (!tuning.campaign.options.searching.audit) return;
  for (auto rivals : rivals_in(tuning.campaign.run)) {
    while (!rivals.empty() && !winner_of(rivals)->audit) {
      Result* winner = winner_of(rivals);
      signatures.find_all(*tuning.campaign.user, {winner->spec.params});
      audit(tuning, *winner);
      tuning.journal.append(*winner);
      tuning.journal.sync();
      if (!winner->ok()) std::erase(rivals, winner);
    }
  }
}

bool take_all_trials(const Tuning& tuning, const std::vector<SearchPlan>& plans) {
  bool complete = true;
  const double reserve_limit = most_reserved_share * tuning.seconds_left();
  double reserve = 0;
  for (size_t k = 0; k < plans.size(); ++k) {
    const auto to_come = static_cast<double>(plans.size() - k);
    const double at_start = tuning.seconds_left();
    double own_reserve = 0;
    const auto has_time = [&](double lead) {
      own_reserve = seconds_for_audit(tuning) + most_finalists * race_seconds_for(lead);
      const double for_trials = at_start - std::min(reserve + to_come * own_reserve, reserve_limit);
      return at_start - tuning.seconds_left() < for_trials / to_come;
    };
    complete &= take_trials(tuning, plans[k], has_time) || plans[k].open_ended;
    reserve += own_reserve;
  }
  return complete;
}

}  // namespace

bool search_for_winners(const Tuning& tuning, const std::vector<SearchPlan>& plans,
                        const SignatureSearch& signatures) {
  const auto is_dropped = [](const Result* result) { return result->spec.dropped_early(); };
  try {
    bool complete = take_all_trials(tuning, plans);
    settle_disagreements(tuning.campaign.run.results);
    complete &= race_where(tuning, signatures, [&](auto& /*rivals*/, auto& best) {
      return std::any_of(best.begin(), best.end(), is_dropped);
    });
    audit_down_the_ranks(tuning, signatures);
    // Where the audit has faulted every finalist, the best of the rest race in their place.
    const auto has_no_finalist = [&](auto& rivals, auto& /*best*/) {
      return std::all_of(rivals.begin(), rivals.end(), is_dropped);
    };
    const auto any_has_none = [&] {
      const auto groups = rivals_in(tuning.campaign.run);
      return std::any_of(groups.begin(), groups.end(),
                         [&](auto& rivals) { return has_no_finalist(rivals, rivals); });
    };
    while (complete && any_has_none()) {
      complete = race_where(tuning, signatures, has_no_finalist);
      audit_down_the_ranks(tuning, signatures);
    }
    return complete;
  } catch (const Stopped&) {
    return false;
  }
}

void audit_winners(const Tuning& tuning, const SignatureSearch& signatures) {
  settle_disagreements(tuning.campaign.run.results);
  try {
    audit_down_the_ranks(tuning, signatures);
  } catch (const Stopped&) {
    return;  // the winners say so
  }
}

void explain_missing_audits(Run& run, const Searching& searching) {
  for (const auto& rivals : rivals_in(run)) {
    std::optional<std::string>& words = winner_of(rivals)->audit;
    if (words) continue;
    words =
        fmt::format("Oclgrind did not look, since {}.", !searching.audit          ? "--no-audit was given"
                                                        : interrupt_signal() != 0 ? "the run was interrupted"
                                                                                  : "the budget was spent");
  }
}

}  // namespace clsweep
