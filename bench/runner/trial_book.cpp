#include "runner/trial_book.hpp"

#include <fmt/format.h>

#include <cmath>
#include "model/device_names.hpp"

namespace clsweep {
namespace {

// A kernel that hangs whatever its macros would otherwise cost a timeout for each of hundreds of trials.
constexpr uint64_t most_losses_before_a_result = 10;

// Where only some combinations are tried, some are bound not to build.
void judge_build(Result& result, const SearchPlan& plan) {
  if (result.cause != Cause::build_failed && result.cause != Cause::not_built) return;
  result.cause = plan.samples() ? Cause::not_built : Cause::build_failed;
  result.status = status_of(*result.cause);
}

}  // namespace

TrialBook::TrialBook(const Tuning& tuning, const SearchPlan& plan)
    : tuning_(tuning), plan_(plan), search_(plan.combinations.space(), plan.strategy, plan.seed) {
  std::vector<Result>& results = tuning.campaign.run.results;
  for (size_t place = 0; place < results.size(); ++place) {
    const Case& spec = results[place].spec;
    vote_.add(results[place]);
    if (!plan.combinations.is_about(spec)) continue;
    names_.insert(spec.name);
    judge_build(results[place], plan);
    last_number_ = std::max(++done_, std::max(last_number_, spec.trial ? spec.trial->number : 0));
    const auto point = plan.combinations.point_of(spec);
    if (const auto number = point ? plan.combinations.space().find(*point) : std::nullopt)
      entries_.emplace_back(*number, place);
  }
  tell_all();
}

std::optional<Proposal> TrialBook::propose() {
  if (done_ + under_way_ >= plan_.trials || is_hopeless()) return std::nullopt;
  // The first combinations in order are alike, and must not be the ones to vote.
  constexpr uint64_t random_before_order = 10;
  const bool may_be_cut = plan_.samples() || tuning_.campaign.options.budget_seconds;
  const bool needs_voters =
      may_be_cut && tuning_.campaign.user->expected.empty() && done_ + under_way_ < random_before_order;
  const auto proposal = search_.next(needs_voters || vote_.is_open(plan_.combinations.setting().size.extent));
  if (proposal) ++under_way_;
  return proposal;
}

void TrialBook::enter(const Proposal& proposal, Result result, double compile_seconds) {
  --under_way_;
  // A kernel that requires its local size with some macros only has one case for them, whatever was listed.
  if (!names_.insert(result.spec.name).second) return search_.tell(proposal.number, std::nullopt);
  ++done_;
  judge_build(result, plan_);
  result.spec.trial = {
      .number = ++last_number_, .by_chance = proposal.by_chance, .compile_seconds = compile_seconds};
  if (result.ok()) result.spec.trial->seconds = result.seconds->median;
  const bool lost = result.status == Status::crashed || result.status == Status::timeout;
  if (lost) ++losses_in_a_row_[result.spec.params];
  if (lost && ++losses_ == most_losses_before_a_result && is_hopeless()) {
    tuning_.campaign.run.info.warnings.push_back(
        fmt::format("The search on {} was given up: {} trials crashed or hung before any was ok.",
                    device_label(tuning_.campaign.run.devices, result.spec.device), losses_));
  }
  if (!lost && result.status != Status::skipped) losses_in_a_row_.erase(result.spec.params);

  tuning_.journal.append(result);
  if (result.status != Status::skipped) tuning_.journal.sync();
  std::vector<Result>& results = tuning_.campaign.run.results;
  entries_.emplace_back(proposal.number, results.size());
  results.push_back(std::move(result));
  vote_.add(results.back()) ? tell_all() : tell(proposal.number, results.back());
}

bool TrialBook::is_hopeless() const {
  return plan_.samples() && !lead_ && losses_ >= most_losses_before_a_result;
}

bool TrialBook::has_given_up(const Params& params) const {
  return losses_in_a_row_.contains(params) && losses_in_a_row_.at(params) >= losses_to_give_up;
}

// An answer that is outvoted is a failure, so that the model is not drawn to what is fast and wrong.
void TrialBook::tell(uint64_t number, const Result& result) {
  const bool stands = result.ok() && !vote_.is_against(result);
  launch_cost_ = launch_cost_of(result).value_or(launch_cost_);
  search_.tell(number, stands ? std::optional(time_in_trial(result, launch_cost_)) : std::nullopt);
  if (stands) lead_ = std::min(lead_.value_or(HUGE_VAL), time_in_trial(result, 0));
}

void TrialBook::tell_all() {
  lead_.reset();
  for (const auto& [number, place] : entries_) tell(number, tuning_.campaign.run.results[place]);
}

}  // namespace clsweep
