#include "runner/user_plan.hpp"

#include <fmt/format.h>

#include "model/device_names.hpp"
#include "runner/plan.hpp"
#include "user_kernel/caveats.hpp"
#include "user_kernel/range.hpp"

namespace clsweep {
namespace {

// Where so many combinations in a row do not compile, the source is taken to be at fault.
constexpr uint64_t most_first_builds = 64;

std::vector<Point> sorted_points(const Space& space) {
  std::vector<Point> points(space.size());
  for (size_t number = 0; number < points.size(); ++number) points[number] = space.at(number);
  std::sort(points.begin(), points.end());
  return points;
}

std::vector<Params> all_macros(const Space& space) {
  std::vector<Params> all;
  for (const Point& point : sorted_points(space)) all.push_back(space.params_of(point));
  return all;
}

std::vector<Params> some_macros(const Space& space, uint64_t count, uint64_t seed) {
  Search search(space, Strategy::random, seed);
  std::vector<Params> some;
  while (some.size() < std::min(count, space.size()))
    some.push_back(space.params_of(space.at(search.next()->number)));
  return some;
}

UsageError no_combination(double combinations) {
  return UsageError{
      fmt::format("none of the {:.0f} combinations meets every --where; loosen a condition", combinations)};
}

// No search may go without a word, and no file may hold more trials than its command allows.
void require_room_for(const SearchPlan& search, Campaign& campaign, size_t on_device) {
  const SearchedSpace space = search.combinations.counts();
  if (space.valid == 0) {
    campaign.options.warnings.push_back(
        fmt::format("No combination meets every --where on {} at {}, so nothing is measured there.",
                    device_label(campaign.run.devices, space.device), short_extent_text(space.size)));
  }
  const std::optional<uint64_t>& trials = campaign.options.searching.trials;
  if (trials && *trials < on_device) {
    throw UsageError(fmt::format(
        "--trials {} is shared by {} searches, one for each size, warm and cold; give at least that many",
        *trials, on_device));
  }
  if (const uint64_t tried = search.tried_in(campaign.run);
      trials && tried > search.trials && search.samples())
    throw UsageError(
        fmt::format("cannot resume with --trials {}: a search has {} already; give more", *trials, tried));
}

}  // namespace

// Those who ask for so many samples get them for every case. Names and sizes in bytes follow from each build.
bool UserPlanner::wants_every_sample() const {
  const std::vector<Size>& sizes = options_.selection.sizes;
  return lists_cases_ || options_.selection.filter || options_.sampling.repetitions > 0 ||
         options_.sampling.case_seconds != Sampling{}.case_seconds ||
         std::any_of(sizes.begin(), sizes.end(), std::mem_fn(&Size::in_bytes));
}

bool UserPlanner::inspect() {
  std::vector<Extent> sizes;
  for (const Size& size : options_.selection.sizes) sizes.push_back(size.in_bytes ? Extent{} : size.extent);
  if (sizes.empty()) sizes.emplace_back();
  const Space* space = nullptr;
  for (const DeviceInfo& device : signatures_.devices) {
    for (const Extent& size : sizes) {
      if (space == nullptr || space->size() == 0) space = &macro_spaces_.on(device, size);
    }
  }
  if (space == nullptr) return false;
  if (space->size() == 0) throw no_combination(space->combinations());

  const std::optional<uint64_t>& trials = options_.searching.trials;
  const bool may_sweep = space->size() <= std::min(trials.value_or(UINT64_MAX), most_swept_combinations);
  const uint64_t builds = std::max(most_first_builds, std::min(trials.value_or(0), usual_trials));
  const std::vector<Params> candidates =
      may_sweep ? all_macros(*space) : some_macros(*space, builds, options_.sampling.seed);
  if (!signatures_.find_one(user_, candidates)) return false;
  first_macros_ = *std::find_if(candidates.begin(), candidates.end(), [&](const Params& macros) {
    return user_.signatures.contains(user_.options_for(macros));
  });
  if (may_sweep && (candidates.size() <= most_finalists || wants_every_sample()))
    signatures_.find_all(user_, candidates);
  return true;
}

// The usual local sizes are swept at the largest size only.
std::vector<Setting> UserPlanner::settings(const Run& run) const {
  const Selection& selection = options_.selection;
  std::vector<Size> sizes;
  for (const Size& size : selection.sizes) {
    if (!contains(sizes, size)) sizes.push_back(size);
  }
  const auto count = [&](const Size& size) {
    return count_of(elements_in(size, user_, user_.any_signature()));
  };
  std::stable_sort(sizes.begin(), sizes.end(), [&](auto& a, auto& b) { return count(a) < count(b); });
  std::vector<Setting> all;
  for (const DeviceInfo& device : run.devices) {
    for (int cold = 0; cold <= (selection.cold ? 1 : 0); ++cold) {
      for (const Size& size : sizes)
        all.push_back({&device, size, cold == 1, selection.local, size == sizes.back()});
    }
  }
  return all;
}

SearchPlan UserPlanner::search_in(const Setting& setting, size_t place_on_device, size_t on_device) {
  const Searching& searching = options_.searching;
  SearchPlan search{.combinations = Combinations(user_, setting, macro_spaces_),
                    .strategy = searching.strategy};
  const uint64_t points = search.combinations.space().size();
  const uint64_t macros = macro_spaces_.on(*setting.device, search.combinations.counts().size).size();
  if (searching.trials) {
    search.trials = std::min(points, (*searching.trials + place_on_device) / on_device);
  } else if (macros <= most_swept_combinations || points <= most_swept_combinations ||
             searching.strategy == Strategy::all) {
    search.trials = points;
  } else {
    search.open_ended = options_.budget_seconds.has_value();
    search.trials = std::min(points, search.open_ended ? max_cases : usual_trials);
  }
  // Where all will be tried, the order matters only to the vote.
  if (search.strategy == Strategy::model && !search.samples() && !options_.budget_seconds)
    search.strategy = Strategy::random;
  return search;
}

std::vector<Case> UserPlanner::every_case(const std::vector<Setting>& settings,
                                          const std::vector<SearchPlan>& searches) {
  std::multimap<std::pair<const DeviceInfo*, Point>, Case> ordered;
  std::set<std::string> names;
  for (size_t k = 0; k < settings.size(); ++k) {
    const Setting& setting = settings[k];
    const Combinations& combinations = searches[k].combinations;
    const Space& space = macro_spaces_.on(*setting.device, combinations.counts().size);
    signatures_.find_all(user_, all_macros(space));
    for (const Point& point : sorted_points(space)) {
      const Params macros = space.params_of(point);
      const Signature& signature = user_.signature_for(macros);
      std::vector<Extent> locals =
          local_sizes_for(user_, signature.failure ? user_.any_signature() : signature, setting);
      if (locals.empty() || (signature.failure && combinations.needs_build_for_local())) locals = {{}};
      for (const Extent& local : locals) {
        Case spec = case_for(user_, signature, setting, macros, local);
        spec.priority = local != locals[0]     ? Priority::local_sweep
                        : setting.sweeps_local ? Priority::headline
                                               : Priority::size_curve;
        const auto place = combinations.point_of(spec);
        if ((!place || combinations.space().find(*place)) && names.insert(spec.name).second)
          ordered.emplace(std::pair(setting.device, point), std::move(spec));
      }
    }
  }
  std::vector<Case> plan;
  plan.reserve(ordered.size());
  for (auto& [key, spec] : ordered) plan.push_back(std::move(spec));
  if (options_.selection.filter) apply_filter(*options_.selection.filter, plan);
  return plan;
}

std::vector<Case> UserPlanner::first_cases(const std::vector<Setting>& settings) const {
  const Signature& signature = user_.signature_for(first_macros_);
  std::vector<Case> cases;
  for (const Setting& setting : settings) {
    std::vector<Extent> locals = local_sizes_for(user_, signature, setting);
    locals.resize(1);
    cases.push_back(case_for(user_, signature, setting, first_macros_, locals[0]));
  }
  return cases;
}

std::vector<SearchPlan> UserPlanner::plan(Campaign& campaign) {
  const std::vector<Setting> all = settings(campaign.run);
  const size_t on_device = all.size() / campaign.run.devices.size();
  campaign.plan = first_cases(all);
  campaign.run.info.spaces.clear();
  std::vector<SearchPlan> searches;
  uint64_t trials = 0;
  for (size_t k = 0; k < all.size(); ++k) {
    if (const auto& range = campaign.plan[k].global) require_suitable_range(user_, *range);
    SearchPlan& search = searches.emplace_back(search_in(all[k], k % on_device, on_device));
    search.seed = options_.sampling.seed + k;
    require_room_for(search, campaign, on_device);
    search.arrays = footprint_of(campaign, {k});
    campaign.run.info.spaces.push_back(search.combinations.counts());
    trials += search.open_ended ? 1 : search.trials;
  }
  if (trials == 0) throw no_combination(searches[0].combinations.space().combinations());
  if (trials > max_cases)
    throw UsageError("the options ask for more than 1,000,000 cases; give --trials, or fewer values");

  const auto is_few = [&](const SearchPlan& search) {
    return search.trials <= most_finalists ||
           macro_spaces_.on(*search.combinations.setting().device, search.combinations.counts().size)
                   .size() == 1;
  };
  const bool samples = std::any_of(searches.begin(), searches.end(), std::mem_fn(&SearchPlan::samples));
  if (samples && (lists_cases_ || options_.selection.filter))
    throw UsageError(
        "a search chooses its cases as it goes, so they cannot be listed or filtered; use --where and "
        "--dry-run");
  const bool sweeps =
      !samples && (wants_every_sample() || std::all_of(searches.begin(), searches.end(), is_few));
  if (sweeps) campaign.plan = every_case(all, searches);
  for (std::string& warning : rehearse(user_, campaign.workloads[0], campaign.plan, campaign.run))
    campaign.options.warnings.push_back(std::move(warning));
  if (sweeps) return {};
  campaign.plan.clear();
  return searches;
}

std::vector<Case> cases_tried(const Run& run, const std::vector<SearchPlan>& searches) {
  std::vector<Case> plan;
  for (const SearchPlan& search : searches) {
    std::multimap<Point, const Case*> ordered;
    for (const Result& result : run.results) {
      if (!search.combinations.is_about(result.spec)) continue;
      ordered.emplace(
          search.samples() ? Point{} : search.combinations.point_of(result.spec).value_or(Point{}),
          &result.spec);
    }
    for (const auto& [point, spec] : ordered) plan.push_back(*spec);
  }
  return plan;
}

}  // namespace clsweep
