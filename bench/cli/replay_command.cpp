#include <fmt/format.h>

#include <cmath>

#include "cli/commands.hpp"
#include "cli/text_table.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/terminal.hpp"
#include "platform/wrapping.hpp"
#include "runner/user_plan.hpp"
#include "search/recorded_space.hpp"
#include "store/json.hpp"

namespace clsweep {
namespace {

void refuse_idle_options(const TuneArguments& tune, const SweepArguments& sweep) {
  std::vector<std::pair<std::string, bool>> given = {
      {fmt::format("the file '{}'", printable(tune.path)), !tune.path.empty()},
      {"--arg", !tune.arguments.empty()},
      {"--length", !tune.lengths.empty()},
      {"--expect", !tune.expected.empty()},
      {"--reduce", !tune.reductions.empty()},
      {"--define", !tune.macros.empty()},
      {"-I", !tune.include_folders.empty()},
      {"--ignore", !tune.ignored.empty()},
      {"--where", !tune.conditions.empty()},
      {"--save", !tune.save.empty()},
      {"--t4", tune.t4.has_value()},
      {"--out", sweep.out.has_value()},
      {"--label", sweep.label.has_value()},
      {"--dry-run", sweep.dry_run},
      {"--resume", sweep.resume},
      {"--verbose", sweep.verbose},
      {"Google Benchmark's flags",
       sweep.benchmark.list_tests || sweep.benchmark.out || sweep.benchmark.format}};
  for (const OptionValues* values : {&tune.values, &sweep.options}) {
    for (const auto& [name, value] : *values)
      given.emplace_back("--" + name, name != "trials" && name != "seed" && name != "search");
  }
  for (const auto& [what, is_given] : given) {
    if (!is_given) continue;
    throw UsageError(fmt::format(
        "--replay runs no kernel, and takes only --trials, --seed, --search and --json; leave out {}", what));
  }
}

struct Replay {
  const RecordedSpace& recorded;
  std::vector<uint64_t> tried;
  std::optional<uint64_t> best;
  std::optional<uint64_t> optimum;

  void keep_faster(std::optional<uint64_t>& holder, uint64_t number) const {
    const auto& seconds = recorded.seconds;
    if (seconds[number] && (!holder || *seconds[number] < *seconds[*holder])) holder = number;
  }

  [[nodiscard]] Params params(uint64_t number) const {
    return recorded.space.params_of(recorded.space.at(number));
  }

  [[nodiscard]] std::string json() const {
    const auto entry = [&](uint64_t number) {
      return Json{{"params", encode(params(number))}, {"seconds", encode(recorded.seconds[number])}};
    };
    Json all = {
        {"tried", Json::array()}, {"best", best ? entry(*best) : Json()}, {"optimum", entry(*optimum)}};
    for (const uint64_t number : tried) all["tried"].push_back(entry(number));
    return json_lines(all, 2);
  }

  [[nodiscard]] std::string summary() const {
    const auto& seconds = recorded.seconds;
    TextTable table({"", ">trial", ".time", "macros"});
    for (const auto& [name, number] : {std::pair{"best", best}, std::pair{"optimum", optimum}}) {
      if (!number) continue;
      const auto trial = std::find(tried.begin(), tried.end(), *number);
      std::string macros;
      for (const auto& [macro, value] : params(*number)) macros += fmt::format("{}={} ", macro, value);
      table.add({name, trial == tried.end() ? "" : std::to_string(trial - tried.begin() + 1),
                 seconds_text(*seconds[*number]), trim(macros)});
    }
    const auto failed =
        std::count_if(tried.begin(), tried.end(), [&](uint64_t one) { return !seconds[one]; });
    // Rounded down, so that only the optimum's own time scores 1.
    const double score = best ? std::floor(*seconds[*optimum] / *seconds[*best] * 1000) / 1000 : 0;
    return fmt::format(
        "Tried {} of {} recorded combinations, and {} failed.\n\n{}\n{}\n", tried.size(), seconds.size(),
        failed, table.text(),
        best ? fmt::format("Score: {:.3f}, the optimum's time divided by the best time found.", score)
             : "No trial worked; raise --trials.");
  }
};

int replay_command(const TuneArguments& tune, const SweepArguments& arguments) {
  refuse_idle_options(tune, arguments);
  const RunOptions options = parse_options(arguments.options, {});
  const RecordedSpace recorded = read_recorded_space(*tune.replay);
  const uint64_t size = recorded.space.size();
  const Strategy strategy = options.searching.strategy;
  const uint64_t trials = options.searching.trials.value_or(
      size <= most_swept_combinations || strategy == Strategy::all ? size : usual_trials);

  Replay replay{recorded};
  Search search(recorded.space, strategy, options.sampling.seed);
  while (replay.tried.size() < std::min(trials, size)) {
    const uint64_t number = search.next()->number;
    search.tell(number, recorded.seconds[number]);
    replay.tried.push_back(number);
    replay.keep_faster(replay.best, number);
  }
  replay.optimum = replay.best;
  for (uint64_t number = 0; number < size; ++number) replay.keep_faster(replay.optimum, number);
  print_result(tune.json ? replay.json() : wrap_long_lines(replay.summary()));
  return 0;
}

}  // namespace

int tune_or_replay_command(const TuneArguments& tune, SweepArguments arguments) {
  if (tune.replay) return replay_command(tune, arguments);
  if (tune.json)
    throw UsageError("--json goes only with --replay; for a kernel's results as JSON, use --out -");
  if (tune.path.empty()) {
    throw UsageError(
        "FILE is required: name the kernel's source, as in `clsweep tune saxpy.cl`, or give --replay "
        "SPACE.csv; "
        "see clsweep tune --help");
  }
  return tune_command(tune, std::move(arguments));
}

}  // namespace clsweep
