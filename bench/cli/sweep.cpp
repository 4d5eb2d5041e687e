#include "cli/sweep.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/warnings.hpp"
#include "cli/build_info.hpp"
#include "cli/progress.hpp"
#include "cli/summary_text.hpp"
#include "cli/text_table.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/machine.hpp"
#include "platform/process.hpp"
#include "platform/terminal.hpp"
#include "platform/topology.hpp"
#include "runner/plan.hpp"
#include "runner/precompile.hpp"
#include "runner/scope.hpp"
#include "store/result_file.hpp"
#include "user_kernel/judging.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

fs::path unused_name(const std::string& stem) {
  std::string name = stem + ".json";
  for (int n = 2; fs::exists(name) || fs::exists(name + ".journal"); ++n)
    name = fmt::format("{}-{}.json", stem, n);
  return name;
}

// The most that the arrays take at once, on all devices together.
uint64_t peak_bytes(const Campaign& campaign, const std::vector<size_t>& indices) {
  uint64_t total = 0;
  uint64_t largest = 0;
  for (const Problem& problem : make_problems(campaign, indices, false)) {
    for (const Side& side : problem) {
      const Case& spec = campaign.plan[side[0]];
      const uint64_t bytes = campaign.estimated_bytes(spec);
      if (bytes > campaign.run.device(spec.device).memory_bytes) continue;
      const uint64_t with_copies = bytes * (spec.group == Group::transfer ? 2 : 1);
      total += with_copies;
      largest = std::max(largest, with_copies);
    }
  }
  const uint64_t room = campaign.one_at_a_time() ? 0 : room_for_arrays(machine::total_memory_bytes());
  return std::max(largest, std::min(total, room));
}

std::string plan_text(const Campaign& campaign) {
  TextTable table({"case", ">memory", ">time"});
  const std::vector<size_t> indices = campaign.unmeasured();
  for (const size_t index : indices) {
    const Case& spec = campaign.plan[index];
    const uint64_t bytes = campaign.estimated_bytes(spec);
    const bool fits = bytes <= campaign.run.device(spec.device).memory_bytes;
    table.add({spec.name, bytes_text(bytes),
               fits ? fmt::format("{:.1f} s", campaign.estimated_seconds(spec)) : "too large"});
  }
  return fmt::format(
      "{}{} cases, estimated time about {:.0f} s, peak memory for arrays {}. Nothing was measured.\n",
      table.text(), indices.size(), std::max(campaign.estimated_seconds(indices), 1.0),
      bytes_text(peak_bytes(campaign, indices)));
}

bool measure(Campaign& campaign, Journal& journal, double seconds_left, bool verbose) {
  const std::vector<size_t> wanted = campaign.unmeasured();
  const double estimate = campaign.estimated_seconds(wanted);
  Progress progress(wanted.size(), estimate, seconds_left);
  const RunningWatch watch;
  // A tight budget should not go on programs that it may never reach.
  if (!wanted.empty() && seconds_left > 2 * estimate) {
    progress.show(0, 0, "starting");
    precompile(campaign, std::min(campaign.options.sampling.timeout_seconds, estimate));
  }
  const auto show = [&](size_t cases, double seconds, const Case& now) {
    progress.show(cases, seconds, now.name);
  };
  return supervise(campaign, journal, {seconds_left - watch.seconds(), verbose, show});
}

// Gives every case of the plan a result, in the plan's order.
void close_run(Campaign& campaign, bool ran_to_its_end) {
  Run& run = campaign.run;
  const std::vector<size_t> cut = campaign.unmeasured();
  const char* cause = interrupt_signal() != 0 ? "The run was interrupted" : "The budget was spent";
  for (const size_t index : cut) {
    const char* remedy = campaign.user ? "" : "; --resume takes it up";
    run.results.push_back(failed(campaign.plan[index],
                                 interrupt_signal() != 0 ? Cause::interrupted : Cause::budget,
                                 fmt::format("{} before this case had its result{}.", cause, remedy)));
    run.results.back().pending = true;
  }
  std::map<std::string_view, size_t> positions;
  for (const Case& spec : campaign.plan) positions.emplace(spec.name, positions.size());
  // A resumed run can hold results that today's plan would not ask for.
  const auto position = [&](const Result& result) {
    return positions.contains(result.spec.name) ? positions.at(result.spec.name) : positions.size();
  };
  std::multimap<size_t, Result> ordered;
  for (Result& result : run.results) {
    const size_t place = position(result);
    ordered.emplace(place, std::move(result));
  }
  run.results.clear();
  for (auto& [place, result] : ordered) run.results.push_back(std::move(result));
  settle_disagreements(run.results);
  const auto was_cut_short = [](const Result& result) { return result.has_note(Note::Code::cut_short); };
  run.info.complete =
      cut.empty() && (ran_to_its_end || std::none_of(run.results.begin(), run.results.end(), was_cut_short));
  run.info.conditions["busy_cores"] = fmt::format("{}", std::round(run.info.busy.cores * 10) / 10);
  for (const std::string& warning : warnings_about(run)) run.info.warnings.push_back(warning);
}

}  // namespace

Sweep::Sweep(SweepArguments arguments) : arguments_(std::move(arguments)) {
  catch_interrupts();
  if (arguments_.resume && !arguments_.out)
    throw UsageError("--resume needs --out, the file of the run to finish");
  out_ = arguments_.out ? fs::path(*arguments_.out)
                        : unused_name("clsweep-" + machine::utc_text("%Y%m%d-%H%M%S"));
  if (arguments_.dry_run || arguments_.benchmark.list_tests) return;
  require_writable(out_);
  if (const auto& second = arguments_.benchmark.out) {
    require_writable(*second);
    // The result file is a Google Benchmark file already.
    const bool same = fs::weakly_canonical(fs::absolute(*second)) == fs::weakly_canonical(fs::absolute(out_));
    if (same && arguments_.benchmark.out_format != BenchmarkFormat::json)
      throw UsageError("--benchmark_out and --out name one file for two formats; name two");
    if (same) arguments_.benchmark.out.reset();
  }
  journal_.emplace(out_);
}

std::optional<Run> Sweep::earlier_run() const {
  if (!arguments_.resume) return std::nullopt;
  std::optional<Run> run = recover_journal(out_);
  if (!run && fs::exists(out_)) run = read_result_file(out_);
  if (!run) {
    // With options this may be a run that was killed before it had written anything.
    if (arguments_.options.empty())
      throw UsageError(fmt::format("there is no run to resume in '{}'; check the name", out_.string()));
    print_note("There is no run to resume, so a new one starts.");
    return run;
  }
  std::erase_if(run->results, [](const Result& result) { return result.pending; });
  run->info.warnings.clear();
  if (arguments_.label) run->info.label = arguments_.label;
  return run;
}

Run Sweep::new_run(const RunOptions& options, const std::vector<DeviceInfo>& devices,
                   std::string command) const {
  return {.info = {.version = std::string(build_info::version),
                   .date = machine::utc_text("%Y-%m-%dT%H:%M:%SZ"),
                   .seed = options.sampling.seed,
                   .label = arguments_.label,
                   .command = std::move(command),
                   .options = arguments_.options,
                   .compiler = std::string(build_info::compiler),
                   .flags = without_paths(build_info::flags),
                   .build_type = std::string(build_info::build_type),
                   .os = machine::os_name()},
          .devices = devices};
}

// Forgetting --resume must not cost the hours that a killed run has in its journal.
void Sweep::save_abandoned_run() const {
  const std::optional<Run> run = arguments_.resume ? std::nullopt : recover_journal(out_);
  if (!run || (run->results.empty() && run->unfinished.empty())) return;
  const fs::path saved = unused_name(fs::path(out_).replace_extension().string() + "-unfinished");
  replace_file(saved, result_file_text(*run, {}, {}));
  print_note(printable(fmt::format(
      "An unfinished run was here. It is now in {}, where --resume can finish it.", saved.string())));
}

void Sweep::write_results(const Run& run, const RunOptions& options) const {
  const BenchmarkFlags& flags = arguments_.benchmark;
  BenchmarkStyle style = flags.style;
  style.each_repetition = options.sampling.repetitions > 0;
  const Advice advice = advise({&run, 1});
  replace_file(out_, result_file_text(run, advice, style));
  journal_->discard();
  if (flags.out) replace_file(*flags.out, benchmark_output(run, style, flags.out_format));
  const std::string saved = printable(fmt::format("The results are in {}", out_.string()));
  if (flags.format) {
    style.aggregates_only |= flags.display_aggregates_only;
    print_result(benchmark_output(run, style, *flags.format));
    print_note(saved);
  } else {
    const SummaryStyle look{flags.colour.value_or(stdout_wants_colour()),
                            !options.selection.workloads.empty()};
    print_result(summary_text(run, advice, look) + "\n" + saved + "\n");
  }
}

int Sweep::carry_out(Campaign campaign, const Inventory& inventory) {
  Run& run = campaign.run;
  // Without a device there is no plan, but still a file that tells of the driver's failure.
  if (!run.devices.empty())
    campaign.plan =
        make_plan(campaign.options.selection, run.devices, campaign.workloads, machine::total_memory_bytes());
  for (const std::string& hint : inventory.hints) print_note(hint);
  if (!journal_) {
    std::string names;
    for (const Case& spec : campaign.plan) names += spec.name + "\n";
    print_result(arguments_.benchmark.list_tests ? names : plan_text(campaign));
    return 0;
  }
  for (const std::string& problem : inventory.problems) {
    if (!contains(run.info.problems, problem)) run.info.problems.push_back(problem);
  }
  if (run.info.conditions.empty()) run.info.conditions = host_conditions();
  save_abandoned_run();
  journal_->begin(run);
  // A little of the budget is kept for stopping the workers and writing the file.
  const double budget = campaign.options.budget_seconds.value_or(1e18);
  const bool ran_to_its_end = measure(
      campaign, *journal_, budget - std::min(0.2, budget / 20) - watch_.seconds(), arguments_.verbose);
  run.info.seconds += watch_.seconds();
  close_run(campaign, ran_to_its_end);
  write_results(run, campaign.options);
  return interrupt_signal() != 0 ? 128 + interrupt_signal() : run.exit_status();
}

}  // namespace clsweep
