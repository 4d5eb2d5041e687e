#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "samples.hpp"
#include "search/candidates.hpp"
#include "search/forms.hpp"
#include "search/search.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

using CostOfPoint = std::function<std::optional<double>(const Point&)>;

// Axes with the values from 0 on.
std::vector<Axis> counting_axes(size_t axes, size_t values) {
  Axis axis;
  for (size_t value = 0; value < values; ++value) axis.values.push_back(std::to_string(value));
  return std::vector(axes, axis);
}

double bowl(const Point& point) {
  double cost = 1;
  for (size_t axis = 0; axis < point.size(); ++axis)
    cost += std::pow(point[axis] - 2.0 - double(axis % 5), 2);
  return cost;
}

// Tells each cost only when `pending` proposals are under way.
std::vector<Proposal> proposals_of(Search& search, const Space& space, size_t trials, const CostOfPoint& cost,
                                   size_t pending = 1) {
  std::vector<Proposal> all;
  while (all.size() < trials) {
    const std::optional<Proposal> proposal = search.next();
    if (!proposal) break;
    all.push_back(*proposal);
    if (all.size() < pending) continue;
    const uint64_t number = all[all.size() - pending].number;
    search.tell(number, cost(space.at(number)));
  }
  return all;
}

double least_cost(const Space& space, size_t trials, const CostOfPoint& cost, size_t pending = 1) {
  Search search(space, Strategy::model, 1);
  double least = HUGE_VAL;
  for (const Proposal& proposal : proposals_of(search, space, trials, cost, pending))
    least = std::min(least, cost(space.at(proposal.number)).value_or(HUGE_VAL));
  return least;
}

TEST(Search, ProposesEachPointOnceAndNoneThatWasTold) {
  const Space space(counting_axes(3, 7), {{{0, 1}, [](const Point& point) { return point[0] <= point[1]; }}});
  for (const Strategy strategy : {Strategy::model, Strategy::random, Strategy::all}) {
    Search search(space, strategy, 3);
    std::set<uint64_t> seen;
    for (uint64_t number = 0; number < space.size(); number += 9) {
      search.tell(number, bowl(space.at(number)));
      seen.insert(number);
    }
    for (const Proposal& proposal : proposals_of(search, space, 1000, bowl, 4))
      EXPECT_TRUE(seen.insert(proposal.number).second) << name_of(strategy);
    EXPECT_EQ(seen.size(), space.size());
    EXPECT_EQ(*seen.rbegin(), space.size() - 1);
  }
}

TEST(Search, DrawsAtRandomUntilTenHaveWorked) {
  const Space space(counting_axes(4, 9), {});
  const auto cost = [](const Point& point) {
    return point[0] < 6 ? std::nullopt : std::optional(bowl(point));
  };
  Search search(space, Strategy::model, 5);
  Search random(space, Strategy::random, 5);
  size_t worked = 0;
  size_t failed_by_model = 0;
  for (size_t chosen = 0; chosen < 30;) {
    const Proposal proposal = proposals_of(search, space, 1, cost).front();
    ASSERT_EQ(proposal.by_chance, worked < 10);
    const bool works = cost(space.at(proposal.number)).has_value();
    if (proposal.by_chance) {
      EXPECT_EQ(proposal.number, random.next()->number);
      worked += works ? 1 : 0;
    } else {
      ++chosen;
      failed_by_model += works ? 0 : 1;
    }
  }
  EXPECT_LT(failed_by_model, 10U) << "20 would fail by chance, and the costs fall towards the failures";
  EXPECT_TRUE(search.next(true)->by_chance);
}

TEST(Search, DrawsEvenly) {
  const Space space(counting_axes(1, 4), {});
  std::map<std::pair<uint64_t, uint64_t>, int> counts;
  for (uint64_t seed = 0; seed < 2400; ++seed) {
    Search search(space, Strategy::random, seed);
    const uint64_t first = search.next()->number;
    ++counts[{first, search.next()->number}];
  }
  EXPECT_EQ(counts.size(), 12U);
  for (const auto& [pair, count] : counts) EXPECT_NEAR(count, 200, 55);
}

// One point in 20000 costs as little as is asked for.
TEST(Search, NearsTheOptimumOfABillionPoints) {
  const Space space(counting_axes(9, 10), {});
  EXPECT_LE(least_cost(space, 120, bowl), 9);
  EXPECT_LE(least_cost(space, 120, bowl, 8), 9);
}

TEST(Search, ReadsShapesWordsAndFractions) {
  Axis local{"local", {"auto"}};
  for (int x = 1; x <= 24; ++x) {
    for (int y = 1; y <= 24; ++y) local.values.push_back(std::to_string(x) + "x" + std::to_string(y));
  }
  const Space space(
      {local, {"T", {"int", "float", "half"}}, {"ONE", {"1"}}, {"X", {"0.5f", "2.5f", "-1", "1.5"}}}, {});
  const auto cost = [](const Point& point) {
    const auto [x, y] = std::div(static_cast<int>(point[0]) - 1, 24);
    return 1.0 + std::abs(x - 15) + std::abs(y - 7) + (point[1] == 1 ? 0 : 5) + (point[3] == 3 ? 0 : 3);
  };
  EXPECT_EQ(least_cost(space, 60, cost), 1);
}

std::vector<Form> made_up_forms(uint64_t widths, uint64_t items) {
  std::vector<Form> forms;
  for (uint64_t item = items; item > 0; --item) {
    for (uint64_t width = 1; width <= widths; ++width)
      forms.push_back(
          {.tuned = true, .values = {{"WIDTH", width}, {"ITEMS", item}}, .local = {64 * (width % 2 + 1)}});
  }
  forms.push_back({.local = {64}});
  return forms;
}

std::vector<std::string> names_tried(const std::vector<Form>& forms) {
  std::vector<std::string> tried;
  try_forms(forms, 1, [&](const Form& form) {
    tried.push_back(form.name());
    return bowl({static_cast<uint32_t>(form.count("WIDTH")), static_cast<uint32_t>(form.count("ITEMS"))});
  });
  return tried;
}

TEST(Forms, AFewAreAllTriedInTheirOrder) {
  const std::vector<Form> forms = made_up_forms(9, 7);
  std::vector<std::string> all(forms.size());
  std::transform(forms.begin(), forms.end(), all.begin(), std::mem_fn(&Form::name));
  EXPECT_EQ(names_tried(forms), all);
}

TEST(Forms, TheBuiltInWorkloadsHaveFew) {
  for (const Workload& workload : built_in_workloads()) {
    if (!workload.forms) continue;
    for (const DeviceInfo& device : samples::machine()) {
      for (const Type type : workload.types)
        EXPECT_LE(form_space(workload, device, type, false).size(), most_forms_tried) << workload.name;
    }
  }
}

TEST(Forms, TheModelChoosesAmongMany) {
  const std::vector<std::string> tried = names_tried(made_up_forms(40, 40));
  EXPECT_EQ(std::set(tried.begin(), tried.end()).size(), 64U);
  EXPECT_TRUE(contains(tried, "tuned, width 2, 3 vectors at a time"));
}

}  // namespace
}  // namespace clsweep
