#include "cli/sweep.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/warnings.hpp"
#include "cli/build_info.hpp"
#include "cli/outputs.hpp"
#include "cli/progress.hpp"
#include "cli/summary_text.hpp"
#include "cli/text_table.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/machine.hpp"
#include "platform/process.hpp"
#include "platform/terminal.hpp"
#include "platform/topology.hpp"
#include "platform/wrapping.hpp"
#include "runner/precompile.hpp"
#include "runner/scope.hpp"
#include "store/result_file.hpp"
#include "user_kernel/caveats.hpp"
#include "user_kernel/vote.hpp"

namespace clsweep {
namespace {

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
  TextTable table({"case", ".memory", ".time"});
  const std::vector<size_t> indices = campaign.unmeasured();
  for (const size_t index : indices) {
    const Case& spec = campaign.plan[index];
    const uint64_t bytes = campaign.estimated_bytes(spec);
    const bool fits = bytes <= campaign.run.device(spec.device).memory_bytes;
    table.add({spec.name, bytes_text(bytes),
               fits ? fmt::format("{:.1f} s", campaign.estimated_seconds(spec)) : "too large"});
  }
  return table.text() +
         paragraph(fmt::format(
             "{} cases, estimated time about {:.0f} s, peak memory for arrays {}. Nothing was measured.",
             indices.size(), std::max(campaign.estimated_seconds(indices), 1.0),
             bytes_text(peak_bytes(campaign, indices))));
}

}  // namespace

Sweep::Sweep(SweepArguments arguments) : arguments_(std::move(arguments)), place_(arguments_.out) {
  catch_interrupts();
  if (arguments_.resume && (!arguments_.out || place_.on_stdout()))
    throw UsageError("--resume needs --out, the file of the run to finish");
  if (!measures()) return;
  BenchmarkFlags& flags = arguments_.benchmark;
  if (flags.out && is_stdout(*flags.out)) {
    flags.format = flags.out_format;
    flags.out.reset();
  }
  if (flags.out) {
    require_writable(*flags.out);
    // The result file is a Google Benchmark file already.
    const bool same = whole_path(*flags.out) == whole_path(place_.path());
    if (same && flags.out_format != BenchmarkFormat::json)
      throw UsageError("--benchmark_out and --out name one file for two formats; name two");
    same ? flags.out.reset() : require_replaceable(*flags.out, Output::benchmark_rows);
  }
  place_.claim();
}

std::optional<Run> Sweep::earlier_run(bool users_kernel) const {
  if (!arguments_.resume) return std::nullopt;
  std::optional<Run> run = place_.earlier_run();
  if (!run) {
    // With options this may be a run that was killed before it had written anything.
    if (arguments_.options.empty() && !users_kernel)
      throw UsageError(
          fmt::format("there is no run to resume in '{}'; check the name", place_.path().string()));
    print_note("There is no run to resume, so a new one starts.");
    return run;
  }
  if (run->info.command.starts_with(check_command_name))
    throw UsageError(
        fmt::format("cannot resume: that file is from a check; run `{}` again", run->info.command));
  if (run->info.users_kernel != users_kernel) {
    throw UsageError(
        fmt::format("cannot resume: that file is from another command; add --resume and --out to `{}`",
                    run->info.command));
  }
  if (users_kernel && !run->info.inputs && !run->results.empty())
    throw UsageError("cannot resume: an older clsweep began this run; start a new one");
  std::erase_if(run->results, [](const Result& result) { return result.pending; });
  run->info.warnings.clear();
  if (arguments_.label) run->info.label = arguments_.label;
  return run;
}

Run Sweep::new_run(const RunOptions& options, const OptionValues& values,
                   const std::vector<DeviceInfo>& devices, std::string command) const {
  return {.info = {.version = std::string(build_info::version),
                   .date = machine::utc_text("%Y-%m-%dT%H:%M:%SZ"),
                   .seed = options.sampling.seed,
                   .label = arguments_.label,
                   .command = std::move(command),
                   .options = values,
                   .compiler = std::string(build_info::compiler),
                   .flags = without_paths(build_info::flags),
                   .build_type = std::string(build_info::build_type),
                   .os = machine::os_name()},
          .devices = devices};
}

void Sweep::announce(Campaign& campaign, const Inventory& inventory) {
  for (const std::string& hint : inventory.hints) print_note(hint);
  std::vector<std::string>& warnings = campaign.run.info.warnings;
  warnings.insert(warnings.begin(), campaign.options.warnings.begin(), campaign.options.warnings.end());
  for (const std::string& warning : warnings) print_note(printable("warning: " + warning));
}

int Sweep::list(const Campaign& campaign) const {
  const BenchmarkFlags& flags = arguments_.benchmark;
  print_result(flags.list_tests
                   ? benchmark_list(campaign.plan, flags.format.value_or(BenchmarkFormat::console))
                   : plan_text(campaign));
  return 0;
}

void Sweep::begin(Run& run, const Inventory& inventory) {
  for (const std::string& problem : inventory.problems) {
    if (!contains(run.info.problems, problem)) run.info.problems.push_back(problem);
  }
  if (run.info.conditions.empty()) {
    run.info.conditions = host_conditions();
    run.info.conditions.merge(core_cache_facts(host_devices().back()));
  }
  if (!arguments_.resume) place_.save_abandoned_run();
  place_.journal().begin(run);
}

double Sweep::seconds_left(const RunOptions& options) const {
  // A little of the budget is kept for stopping the workers and writing the file.
  const double budget = options.budget_seconds.value_or(1e18);
  return budget - std::min(0.2, budget / 20) - watch_.seconds();
}

bool Sweep::measure(Campaign& campaign) {
  const std::vector<size_t> wanted = campaign.unmeasured();
  const double estimate = campaign.estimated_seconds(wanted);
  Progress progress(wanted.size(), estimate, seconds_left(campaign.options));
  // A tight budget should not go on programs that it may never reach.
  if (!wanted.empty() && seconds_left(campaign.options) > 2 * estimate) {
    progress.show(0, 0, "starting");
    precompile(campaign, std::min(campaign.options.sampling.timeout_seconds, estimate));
  }
  const auto show = [&](size_t cases, double seconds, const Case& now) {
    progress.show(cases, seconds, now.name);
  };
  return supervise(campaign, journal(), {seconds_left(campaign.options), arguments_.verbose, show});
}

void Sweep::close(Campaign& campaign, bool ran_to_its_end) const {
  Run& run = campaign.run;
  run.info.seconds += watch_.seconds();
  const std::vector<size_t> cut = campaign.unmeasured();
  const char* cause = interrupt_signal() != 0 ? "The run was interrupted" : "The budget was spent";
  for (const size_t index : cut) {
    run.results.push_back(failed(campaign.plan[index],
                                 interrupt_signal() != 0 ? Cause::interrupted : Cause::budget,
                                 fmt::format("{} before this case had its result{}.", cause,
                                             run.check ? "" : "; --resume takes it up")));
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
  if (interrupt_signal() != 0) withhold_unjudged(run);
  settle_disagreements(run.results);
  if (campaign.user && !campaign.plan.empty()) add_caveats(*campaign.user, campaign.workloads[0], run);
  const auto was_cut_short = [](const Result& result) { return result.has_note(Note::Code::cut_short); };
  run.info.complete =
      cut.empty() && (ran_to_its_end || std::none_of(run.results.begin(), run.results.end(), was_cut_short));
  run.info.conditions["busy_cores"] = fmt::format("{}", std::round(run.info.busy.cores * 10) / 10);
  for (const std::string& warning : warnings_about(run)) run.info.warnings.push_back(warning);
}

int Sweep::finish(const Campaign& campaign,
                  const std::function<std::string(const Advice&)>& write_more) const {
  const Run& run = campaign.run;
  const RunOptions& options = campaign.options;
  const BenchmarkFlags& flags = arguments_.benchmark;
  BenchmarkStyle style = flags.style;
  style.each_repetition = options.sampling.repetitions > 0;
  const Advice advice = advise({&run, 1});
  std::string saved = place_.store(run, result_file_text(run, advice, style), arguments_.resume);
  if (flags.out) replace_file(*flags.out, benchmark_output(run, style, flags.out_format));
  if (write_more) saved += wrap_long_lines(write_more(advice));
  const auto print = place_.on_stdout() ? print_status : print_result;
  if (flags.format) {
    style.aggregates_only |= flags.display_aggregates_only;
    if (!place_.on_stdout() || flags.format != BenchmarkFormat::json)
      print(benchmark_output(run, style, *flags.format));
    print_status(saved);
  } else {
    const SummaryStyle look{flags.colour.value_or(!place_.on_stdout() && stdout_wants_colour()),
                            campaign.user || !options.selection.workloads.empty()};
    print(summary_text(run, advice, look) + (saved.empty() ? "" : "\n" + saved));
  }
  return interrupt_signal() != 0 ? 128 + interrupt_signal() : run.exit_status();
}

}  // namespace clsweep
