#include "cli/sweep.hpp"

#include <fmt/format.h>

#include "analysis/warnings.hpp"
#include "cli/build_info.hpp"
#include "cli/summary_text.hpp"
#include "cli/text_table.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/machine.hpp"
#include "platform/process.hpp"
#include "platform/terminal.hpp"
#include "platform/topology.hpp"
#include "runner/plan.hpp"
#include "runner/schedule.hpp"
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

std::string plan_text(const Campaign& campaign) {
  TextTable table({"case", ">memory", ">time"});
  double seconds = 0;
  uint64_t peak = 0;
  const std::vector<size_t> indices = campaign.unmeasured();
  for (const size_t index : indices) {
    const Case& spec = campaign.plan[index];
    const uint64_t bytes = estimated_bytes(spec, find_workload(campaign.workloads, spec.workload));
    const bool fits = bytes <= campaign.run.device(spec.device).memory_bytes;
    const double estimate = campaign.estimated_seconds(spec);
    table.add({spec.name, bytes_text(bytes), fits ? fmt::format("{:.1f} s", estimate) : "too large"});
    seconds += estimate;
    if (fits) peak = std::max(peak, bytes);
  }
  return fmt::format(
      "{}{} cases, estimated time about {:.0f} s, peak memory for arrays {}. Nothing was measured.\n",
      table.text(), indices.size(), std::max(seconds, 1.0), bytes_text(peak));
}

// Gives every case of the plan a result, in the plan's order.
void close_run(Campaign& campaign) {
  Run& run = campaign.run;
  const std::vector<size_t> cut = campaign.unmeasured();
  const char* cause = interrupt_signal() != 0 ? "The run was interrupted" : "The budget was spent";
  for (const size_t index : cut) {
    const char* remedy = campaign.user ? "" : "; --resume takes it up";
    run.results.push_back(failed(campaign.plan[index],
                                 interrupt_signal() != 0 ? Cause::interrupted : Cause::budget,
                                 fmt::format("{} before this case{}.", cause, remedy)));
    run.results.back().pending = true;
  }
  std::map<std::string_view, size_t> positions;
  for (const Case& spec : campaign.plan) positions.emplace(spec.name, positions.size());
  std::vector<Result> ordered(campaign.plan.size());
  for (Result& result : run.results) {
    if (const auto found = positions.find(result.spec.name); found != positions.end())
      ordered[found->second] = std::move(result);
  }
  run.results = std::move(ordered);
  settle_disagreements(run.results);
  run.info.complete = cut.empty();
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
  if (!run || run->results.empty()) return;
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
  // A little of the budget is kept for stopping the worker and writing the file.
  const double budget = campaign.options.budget_seconds.value_or(1e18);
  supervise(campaign, *journal_, budget - std::min(0.2, budget / 20) - watch_.seconds(), arguments_.verbose);
  close_run(campaign);
  run.info.seconds += watch_.seconds();
  write_results(run, campaign.options);
  return interrupt_signal() != 0 ? 128 + interrupt_signal() : run.exit_status();
}

}  // namespace clsweep
