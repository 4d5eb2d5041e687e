#include <gtest/gtest.h>

#include <set>

#include "measure/quota.hpp"
#include "runner/admission.hpp"
#include "runner/plan.hpp"
#include "samples.hpp"
#include "search/elimination.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

constexpr double no_budget = 1e18;

Campaign campaign_of(const OptionValues& values) {
  Campaign campaign{.workloads = built_in_workloads(),
                    .options = parse_options(values, built_in_workloads())};
  campaign.run.devices = select_devices(samples::machine(), campaign.options.selection.devices);
  campaign.plan = make_plan(campaign.options.selection, campaign.run.devices, campaign.workloads, 64 * GiB);
  return campaign;
}

TEST(Schedule, ProblemsHoldEachCaseOnceAndBringAllSidesTogether) {
  const Campaign campaign = campaign_of({{"workloads", "all"}, {"threads", "2,8"}, {"cold", ""}});
  for (const bool by_priority : {false, true}) {
    std::vector<size_t> seen;
    std::map<std::string, size_t> problem_of;
    const auto problems = make_problems(campaign, campaign.unmeasured(), by_priority);
    for (size_t number = 0; number < problems.size(); ++number) {
      for (const Side& side : problems[number]) {
        const auto arrays = [&](size_t k) {
          const Case& spec = campaign.plan[k];
          return std::tuple(spec.device, spec.workload, spec.type, spec.size, spec.cold());
        };
        for (const size_t index : side) {
          EXPECT_TRUE(arrays(index) == arrays(side[0]));
          problem_of[campaign.plan[index].name] = number;
        }
        seen.insert(seen.end(), side.begin(), side.end());
      }
    }
    std::sort(seen.begin(), seen.end());
    EXPECT_EQ(seen, campaign.unmeasured());
    const size_t lead = problem_of.at("multiply/i32/tuned/cl1.0/size:67108864/local:tuned");
    EXPECT_LT(lead, 2U);
    EXPECT_EQ(problem_of.at("multiply/i32/tuned/openmp/size:67108864/local:tuned/threads:2"), lead);
    EXPECT_EQ(problem_of.at("multiply_end_to_end/i32/plain/cl1.0/size:67108864/local:auto/mode:pageable"),
              lead);
    EXPECT_EQ(problem_of.at("fill/i32/plain/cl1.0/size:268435456/local:auto") ==
                  problem_of.at("fill/i32/plain/cl1.0/size:268435456/local:64"),
              !by_priority);
  }
}

// What runs at once, pass by pass, if every problem takes all its rounds.
std::vector<std::vector<Admission::Admitted>> passes_of(const Campaign& campaign, uint64_t host_bytes,
                                                        double seconds_left = no_budget) {
  Admission admission(campaign, seconds_left, host_bytes);
  std::vector<std::vector<Admission::Admitted>> started;
  std::vector<std::vector<Admission::Admitted>> passes;
  do {
    if (started.size() >= Quota::rounds) {
      for (const auto& ended : started[started.size() - Quota::rounds]) admission.release(ended.claim);
    }
    admission.begin_pass();
    started.emplace_back();
    while (const auto next = admission.admit(seconds_left)) started.back().push_back(*next);
    passes.emplace_back();
    for (size_t k = started.size() - std::min<size_t>(started.size(), Quota::rounds); k < started.size();
         ++k) {
      passes.back().insert(passes.back().end(), started[k].begin(), started[k].end());
    }
  } while (!passes.back().empty());
  return passes;
}

size_t cases_in(const std::vector<Admission::Admitted>& pass) {
  return std::accumulate(pass.begin(), pass.end(), size_t{0},
                         [](size_t sum, auto& one) { return sum + one.claim.cases; });
}

TEST(Admission, ADefaultRunStartsInStepsAndThenRunsAllAtOnce) {
  const Campaign campaign = campaign_of({});
  const auto passes = passes_of(campaign, 31 * GiB);
  EXPECT_LT(cases_in(passes[0]), campaign.plan.size() / 2);
  EXPECT_EQ(cases_in(passes[Quota::rounds / 2]), campaign.plan.size());
}

TEST(Admission, NeverHoldsMoreThanTheRoomAndLosesNoCase) {
  const Campaign campaign = campaign_of({{"workloads", "all"}});
  for (const uint64_t room : {2 * GiB, 8 * GiB}) {
    std::set<size_t> seen;
    for (const auto& pass : passes_of(campaign, room)) {
      uint64_t held = 0;
      for (const auto& [problem, claim] : pass) {
        for (const Side& side : problem) {
          const Case& spec = campaign.plan[side[0]];
          if (spec.device != "cl1.0")
            held += campaign.estimated_bytes(spec) / (spec.size.size() == 2 ? 2 : 1);
          seen.insert(side.begin(), side.end());
        }
      }
      EXPECT_LE(held, room);
    }
    EXPECT_EQ(seen.size(), campaign.plan.size());
  }
}

TEST(Admission, ATightBudgetOrFixedRepetitionsOnOneExecutorRunOneProblemAtATime) {
  for (const auto& pass : passes_of(campaign_of({}), 31 * GiB, 0.1)) EXPECT_LE(pass.size(), 1U);
  for (const auto& pass : passes_of(campaign_of({{"devices", "gpu"}, {"repetitions", "3"}}), 31 * GiB))
    EXPECT_LE(pass.size(), 1U);
}

TEST(Admission, ASlowPreparationKeepsOthersFromStartingUnderABudget) {
  const Campaign campaign = campaign_of(
      {{"workloads", "fill"}, {"sizes", "1..1M"}, {"variants", "plain"}, {"devices", "openmp,serial"}});
  for (const double preparation_seconds : {0.0, 4.0}) {
    Admission admission(campaign, 10, GiB);
    admission.correct(admission.admit(10)->claim, preparation_seconds);
    admission.begin_pass();
    EXPECT_EQ(admission.admit(10).has_value(), preparation_seconds == 0);
  }
}

TEST(Search, FindsTheCheapestAndSoonDropsClearLosers) {
  const std::vector<double> costs = {5, 1.02, 1, 3};
  std::vector<int> calls(costs.size());
  const auto measure = [&](size_t point) {
    ++calls[point];
    return costs[point];
  };
  // The first cost of the best point includes its compilation.
  EXPECT_EQ(cheapest_by_elimination({5, 1.02, 100, 3}, measure, 1e9), 2U);
  EXPECT_EQ(calls[0], 1);
  EXPECT_GT(calls[1], 10);
}

// Searches with no time to spare. Each point gives its costs in order, and then repeats the last.
size_t cheapest_of(const std::vector<std::vector<double>>& costs, std::vector<size_t>& calls) {
  std::vector<double> first_costs(costs.size());
  for (size_t point = 0; point < costs.size(); ++point) first_costs[point] = costs[point][0];
  calls.assign(costs.size(), 0);
  const auto measure = [&](size_t point) {
    return costs[point][std::min(++calls[point], costs[point].size() - 1)];
  };
  return cheapest_by_elimination(first_costs, measure, 0);
}

TEST(Search, ACompilationAndAFewSlowLaunchesDoNotCostTheBestPointItsPlace) {
  std::vector<size_t> calls;
  EXPECT_EQ(cheapest_of({{10}, {140, 13, 7}}, calls), 1U);
  EXPECT_EQ(cheapest_of({{10}, {140, 7, 14, 12, 7}}, calls), 1U);
}

TEST(Search, ADroppedLaunchNeitherWinsNorKeepsTheSearchGoing) {
  std::vector<size_t> calls;
  EXPECT_EQ(cheapest_of({{10}, {14, 0.01, 14}}, calls), 0U);
  EXPECT_EQ(calls[0], 7U);
  EXPECT_EQ(cheapest_of({{10}, {10.1}}, calls), 0U);
  EXPECT_EQ(calls[0], 3U);
}

}  // namespace
}  // namespace clsweep
