#include <fmt/format.h>

#include <filesystem>

#include "cli/progress.hpp"
#include "cli/resuming.hpp"
#include "cli/sweep.hpp"
#include "cli/t1_problem.hpp"
#include "cli/tune_options.hpp"
#include "cli/winner_file.hpp"
#include "model/device_names.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/process.hpp"
#include "platform/terminal.hpp"
#include "platform/wrapping.hpp"
#include "runner/user_plan.hpp"
#include "store/t4.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

void require_same_problem(const RunInfo& earlier, const RunInfo& now, const TuneArguments& tune) {
  const auto refusal = [](const std::string& difference) {
    return UsageError(fmt::format("cannot resume: {}; or start a new run with another --out", difference));
  };
  // A result file gives back `--budget 30.0` as 30.
  OptionValues typed = earlier.options;
  for (auto& [name, value] : typed) {
    if ((earlier.command + " ").find(fmt::format(" --{} {}.0 ", name, value)) != std::string::npos)
      value += ".0";
  }
  if (earlier.command != command_of(tune, typed))
    throw refusal(fmt::format("the run began as `{}`; give the same", earlier.command));
  if (earlier.inputs != now.inputs)
    throw refusal("the source or an array has changed since the run began; restore it");
}

// Before anything is measured.
void require_places_for(const TuneArguments& tune, const SweepArguments& arguments) {
  const auto place_of = [](const std::string& name) { return fs::weakly_canonical(fs::absolute(name)); };
  std::set<fs::path> places;
  for (const auto& name : {arguments.out, arguments.benchmark.out}) {
    if (name) places.insert(place_of(*name));
  }
  std::vector<std::string> names = tune.save;
  if (tune.t4) names.push_back(*tune.t4);
  for (const std::string& name : names) {
    if (!places.insert(place_of(name)).second)
      throw UsageError(fmt::format("'{}' is named for two outputs; give each its own file", name));
  }
  require_savable(tune.save);
  if (tune.t4) require_t4_place(*tune.t4);
}

std::string setting_text(const Run& run, const SearchedSpace& space) {
  return fmt::format("{} at {}{}", device_label(run.devices, space.device), short_extent_text(space.size),
                     space.cold ? ", cold" : "");
}

// For --dry-run.
std::string spaces_text(const Run& run, const std::vector<SearchPlan>& searches) {
  std::string text;
  for (size_t k = 0; k < run.info.spaces.size(); ++k) {
    const SearchedSpace& space = run.info.spaces[k];
    text += fmt::format("{}: {} combinations of macros and local size, {} after the conditions.",
                        setting_text(run, space), space.combinations, space.valid);
    text += searches.empty()         ? "\n"
            : searches[k].open_ended ? " As many would be tried as the budget allows.\n"
                                     : fmt::format(" {} would be tried.\n", searches[k].trials);
  }
  return wrap_long_lines(searches.empty() ? text : text + "Nothing was measured.\n");
}

// Untried combinations are no cases, so only a warning can tell of them.
void warn_of_untried(Run& run, const std::vector<SearchPlan>& searches) {
  for (const SearchPlan& search : searches) {
    const uint64_t tried = search.tried_in(run);
    if (tried >= search.trials || (search.open_ended && tried > 0 && interrupt_signal() == 0)) continue;
    run.info.warnings.push_back(
        fmt::format("The search on {} was stopped after {}{} trials; --resume takes it up.",
                    setting_text(run, search.combinations.counts()), tried,
                    search.open_ended ? "" : fmt::format(" of its {}", search.trials)));
  }
}

// Measures, audits, and gives the run all its results.
void find_winners(Sweep& sweep, Campaign& campaign, const std::vector<SearchPlan>& searches,
                  const SignatureSearch& signatures) {
  const auto seconds_left = [&] { return sweep.seconds_left(campaign.options); };
  const Tuning tuning{campaign, sweep.journal(), signatures.verbose, seconds_left, signatures.show};
  bool complete = false;
  if (searches.empty()) {
    complete = sweep.measure(campaign);
    if (complete) audit_winners(tuning, signatures);
  } else {
    campaign.run.unfinished.clear();
    complete = search_for_winners(tuning, searches, signatures);
    campaign.plan = cases_tried(campaign.run, searches);
    if (!complete) warn_of_untried(campaign.run, searches);
  }
  sweep.close(campaign, complete);
  if (!searches.empty()) campaign.run.info.complete = complete;
  explain_missing_audits(campaign.run, campaign.options.searching);
}

}  // namespace

int tune_command(TuneArguments tune, SweepArguments arguments) {
  std::vector<std::string> warnings;
  // Only what was typed can have commas between thousands.
  warn_about_commas(tune, warnings);
  if (lower(tune.path).ends_with(".json")) read_problem(tune, arguments.options, warnings);
  const auto user = std::make_shared<UserKernel>(user_kernel_of(tune));
  OptionValues values = arguments.options;
  RunOptions options = tune_options(values, *user);
  require_places_for(tune, arguments);
  Sweep sweep(std::move(arguments));
  std::optional<Run> earlier = sweep.earlier_run(true);
  if (earlier) options = tune_options(values = resumed_options(earlier->info.options, values), *user);
  options.warnings.insert(options.warnings.end(), warnings.begin(), warnings.end());

  const KernelFolders folders(*user);

  Inventory inventory =
      take_inventory(options.sampling.timeout_seconds, options.selection.devices, options.budget_seconds);
  const std::vector<DeviceInfo> devices = opencl_devices("tune", inventory, options.selection);
  StageProgress progress(options.budget_seconds);
  const SignatureSearch signatures{
      .devices = devices,
      .patience_seconds =
          std::min(std::max(options.sampling.timeout_seconds, 10.0), options.budget_seconds.value_or(1e9)),
      .verbose = sweep.arguments().verbose,
      .problems = inventory.problems,
      .show = [&](double share, const std::string& activity) { progress.show(share, activity); }};
  UserPlanner planner(*user, options, signatures, sweep.arguments().benchmark.list_tests);
  const bool builds = planner.inspect();
  if (builds) {
    user->name_arguments();
    settle_range(*user, values, options);
  }

  Campaign campaign{.run = sweep.new_run(options, values, builds ? devices : std::vector<DeviceInfo>{},
                                         command_of(tune, values)),
                    .options = options,
                    .user = user};
  RunInfo& info = campaign.run.info;
  info.users_kernel = true;
  if (builds && sweep.measures()) info.inputs = digest_of_inputs(*user);
  if (earlier) {
    require_same_setup(*earlier, campaign.run.devices);
    if (sweep.measures()) require_same_problem(earlier->info, info, tune);
    earlier->info.options = values;
    earlier->info.command = info.command;
    campaign.run = std::move(*earlier);
  }
  if (builds) campaign.workloads = {user_workload(user)};
  const std::vector<SearchPlan> searches = builds ? planner.plan(campaign) : std::vector<SearchPlan>{};
  if (earlier && sweep.measures()) recall_answers(campaign, signatures);
  progress.clear();

  Sweep::announce(campaign, inventory);
  if (!sweep.measures()) {
    if (sweep.arguments().dry_run && !sweep.arguments().benchmark.list_tests)
      print_result(spaces_text(campaign.run, searches));
    return searches.empty() ? sweep.list(campaign) : 0;
  }
  sweep.begin(campaign.run, inventory);
  find_winners(sweep, campaign, searches, signatures);
  progress.clear();
  return sweep.finish(campaign, [&](const Advice& advice) {
    const std::string saved = save_winner(tune.save, *user, campaign.run, advice);
    return saved + (tune.t4 ? write_t4(*tune.t4, *user, campaign.run) : "");
  });
}

}  // namespace clsweep
