#include "measure/fixture.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "measure/block.hpp"
#include "measure/quota.hpp"
#include "measure/verify.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {
namespace {

// A warm-up times its launches in batches of about this length.
constexpr double batch_seconds = 3e-4;

// The warm-up before a block ends after this long, if the times have not stopped falling sooner.
constexpr double block_warm_up_seconds = 2e-3;

// A launch this long is its own warm-up: the first on a CPU whose caches cannot help it, the second anywhere.
constexpr double long_launch_seconds = 3e-3;
constexpr double very_long_launch_seconds = 30e-3;

// How many launches on a poisoned output may try to match a block's implausibly fast samples.
constexpr size_t tries_to_vouch = 3;

bool is_copy(const Case& spec) { return spec.role == Role::upload || spec.role == Role::download; }

TunedForm describe(const Candidate& winner, uint64_t candidates) {
  TunedForm form{.name = winner.form().name(), .candidates = candidates};
  for (const Kernel* kernel : winner.job().kernels()) {
    form.kernel = kernel->name;
    form.build_options = kernel->build_options;
    if (!kernel->ptx_target.empty()) form.ptx_target = kernel->ptx_target;
    form.global = kernel->global;
  }
  return form;
}

}  // namespace

Result result_of_exception(Result so_far) {
  try {
    throw;
  } catch (const CaseFailure& failure) {
    so_far.fail(failure.cause, failure.what());
  } catch (const std::bad_alloc&) {
    so_far.fail(Cause::host_failed, "The host ran out of memory.");
  } catch (const std::exception& error) {
    so_far.fail(Cause::host_failed, error.what());
  }
  return so_far;
}

Mishap mishap_of_exception() {
  const Result result = result_of_exception({});
  return {result.cause.value(), result.reason.value()};
}

void Fixture::build(Choice& choice) {
  candidate_.reset();
  result_ = {.spec = spec_};
  checked_ = {};
  blocks_ = 0;
  candidate_ = std::make_unique<Candidate>(context_, result_.spec, choice.form);
  choice.form = candidate_->form();
  const bool tuned = result_.spec.variant == Variant::tuned;
  if (tuned) result_.form = describe(*candidate_, choice.candidates);
  result_.spec.local = choice.form.local;

  const Job& job = candidate_->job();
  result_.bytes = job.bytes;
  result_.ops = job.ops;
  result_.working_set_bytes = job.working_set_bytes();
}

Preparation Fixture::prepare(Choice choice) {
  build(choice);
  const bool tuned = result_.spec.variant == Variant::tuned;
  const Job& job = candidate_->job();
  const Timing first = checked_launch();
  launch_seconds_ = first.wall();
  result_.zero_copy = candidate_->launcher().zero_copy();

  // Where nothing was left to compile, one long checked launch shows well enough how long a launch takes.
  const Sampling& sampling = context_.sampling;
  const bool compiled = context_.device.is_host() || tuned;
  if (!compiled || result_.spec.cold() || launch_seconds_ < long_launch_seconds) {
    const Timing later = warm_up(0, std::min(2 * long_launch_seconds, sampling.seconds_for(result_.spec)), 1);
    checked_ += without_compiling(first, later);
  }
  const double least_seconds = least_sample_seconds(result_.spec, sampling);
  const double fill_a_sample =
      std::clamp(std::ceil(std::max(sampling.sample_seconds, least_seconds) / launch_seconds_), 1.0, 1e9);
  result_.launches_per_sample =
      sampling.launches_per_sample > 0 ? sampling.launches_per_sample : static_cast<uint64_t>(fill_a_sample);
  first_overhead_ = context_.executor.overhead(job);

  return {.work = fmt::format("{}; {}; {}", choice.form.name(), extent_text(choice.form.local),
                              result_.spec.group == Group::hierarchy ? choice.form.steps : result_.ops),
          .choice = choice,
          .launch_seconds = launch_seconds_,
          .sample_seconds =
              std::max(launch_seconds_ * static_cast<double>(result_.launches_per_sample), least_seconds),
          .check_seconds = check_seconds_ + 2 * launch_seconds_};
}

Timing Fixture::checked_launch(bool is_final) {
  candidate_->launcher().reset();
  Timing timing = candidate_->launch(1);
  // What is checked at the end is the output of a launch that follows another, as the timed ones do.
  if (is_final && !context_.device.is_host() && !candidate_->job().has_copies())
    timing = slower_of(timing, candidate_->launch(1));
  // At once, since a GPU lowers its clocks while the host compares.
  if (is_final) note_conditions();
  verify(timing);
  return timing;
}

void Fixture::note_conditions() {
  add_reading(result_.conditions, context_.executor.conditions(is_copy(spec_)));
}

void Fixture::verify(const Timing& launch) {
  const Stopwatch watch;
  const Findings findings = verify_outputs(candidate_->job(), candidate_->launcher());
  check_seconds_ = 2 * watch.seconds();
  result_.ops = findings.ops.value_or(result_.ops);
  result_.metrics = findings.metrics;
  checked_ += launch;
}

// `count` launches, which should take about `seconds`; fewer if they take many times that. Beside other busy
// programs, threads that wait for each other can need a thousand times as long.
Timing Fixture::launch_for(uint64_t count, double seconds) {
  constexpr uint64_t pieces = 16;
  constexpr double patience = 8;
  const Stopwatch watch;
  Timing timing;
  do {
    timing += candidate_->launch(std::min(ceil_div(count, pieces), count - timing.launches));
  } while (timing.launches < count && watch.seconds() < patience * seconds);
  return timing;
}

// Launches until the times stop falling.
Timing Fixture::warm_up(double least_seconds, double most_seconds, size_t least_batches) {
  const Stopwatch watch;
  Timing all;
  std::vector<double> times;
  for (uint64_t batch = 1; times.size() < least_batches || watch.seconds() < least_seconds ||
                           (!settled(times) && watch.seconds() < most_seconds);) {
    const Stopwatch batch_watch;
    const Timing timing = launch_for(batch, batch_seconds);
    all += timing;
    // A host's pieces are each woken outside their time, which says nothing of how long a launch takes.
    const bool timed_whole = context_.device.is_host() && !result_.spec.cold();
    times.push_back(std::max(timed_whole ? timing.total_wall : batch_watch.seconds(), 1e-9) /
                    static_cast<double>(timing.launches));
    launch_seconds_ = *std::min_element(times.end() - std::min<ptrdiff_t>(std::ssize(times), 3), times.end());
    batch = static_cast<uint64_t>(batch_seconds / launch_seconds_) + 1;
  }
  return all;
}

Timing Fixture::take_sample(uint64_t launches) {
  const Sampling& sampling = context_.sampling;
  const double least_seconds = least_sample_seconds(result_.spec, sampling);
  if (sampling.launches_per_sample == 0)
    return launch_for(launches, std::max(sampling.sample_seconds, least_seconds));
  // The user has fixed the launches of a sample, so a long case keeps only one sample in every so many.
  const Stopwatch watch;
  Timing timing = candidate_->launch(launches);
  while (watch.seconds() < least_seconds) timing = candidate_->launch(launches);
  return timing;
}

Block Fixture::sample(uint64_t samples) {
  // Since the last block, other cases have filled the caches and a GPU may have lowered its clocks.
  const bool was_cached =
      context_.workload.steps == 0 && result_.working_set_bytes <= context_.device.cache_bytes;
  const bool matters = !context_.device.is_cpu() || was_cached || launch_seconds_ < long_launch_seconds;
  const bool warms = matters && !result_.spec.cold() && launch_seconds_ < very_long_launch_seconds;
  const double asked = ++blocks_ > 1 ? 0 : context_.sampling.warm_up_seconds;
  if (blocks_ == 1 && context_.sampling.warm_up_launches > 0)
    candidate_->launch(context_.sampling.warm_up_launches);
  if (!result_.spec.cold()) candidate_->launcher().prime();
  warm_up(asked, warms ? block_warm_up_seconds : 0, warms ? 1 : 0);

  const auto take = [&](uint64_t launches) { return take_sample(launches); };
  Block block{.samples = take_samples(result_.spec.name, samples, result_.launches_per_sample, take)};
  if (context_.device.is_host()) return block;
  // The sensors are slow to answer, so they are asked ever more seldom, and only where a peak may be set.
  if ((spec_.variant == Variant::tuned || is_copy(spec_)) && std::has_single_bit(blocks_)) note_conditions();

  vouch_for(block, std::max<size_t>(tries_to_vouch, context_.sampling.repetitions > 0 ? samples : 0));
  return block;
}

void Fixture::vouch_for(Block& block, size_t tries) {
  // A dropped launch leaves the right answer in place, so only a poisoned output can vouch for a fast time.
  // It is asked at once, while the machine is as it was for the samples.
  const auto doubtful = [&](const Timing& sample) { return implausibly_fast(sample, checked_); };
  while (block.checked.size() < tries && std::any_of(block.samples.begin(), block.samples.end(), doubtful)) {
    block.checked.push_back(checked_launch());
  }
}

void Fixture::launch_first() {
  Choice choice{.form = {.local = spec_.local}};
  build(choice);
  candidate_->launcher().reset();
  first_launch_ = candidate_->launch(1);
}

// A user's outputs are restored before every launch, so the last one can be checked like any other.
Screening Fixture::screen(const std::function<bool(const std::vector<Timing>&)>& are_enough) {
  if (!first_launch_) launch_first();
  verify(*first_launch_);
  const Sampling& sampling = context_.sampling;
  const Stopwatch watch;
  Timing last = candidate_->launch(1);
  const double fill_a_sample = std::clamp(std::ceil(sampling.sample_seconds / watch.seconds()), 1.0, 1e9);
  const uint64_t launches = result_.launches_per_sample =
      sampling.launches_per_sample > 0 ? sampling.launches_per_sample : static_cast<uint64_t>(fill_a_sample);
  Block block;
  if (launches == 1) block.samples.push_back(last);
  while (block.samples.empty() || !are_enough(block.samples))
    last = block.samples.emplace_back(take_sample(launches));
  verify(launches == 1 ? last : candidate_->launch(1));
  vouch_for(block, tries_to_vouch);
  return {block, findings()};
}

FinalCheck Fixture::check() {
  checked_launch(true);
  FinalCheck found = findings();
  // Beside other programs an empty launch can take milliseconds, which would make any case look launch-bound.
  if (first_overhead_.typical < found.overhead.typical) found.overhead = first_overhead_;
  return found;
}

FinalCheck Fixture::findings() {
  const Job& job = candidate_->job();
  const bool on_device = !context_.device.is_host();
  result_.check = job.check;
  if (const std::string& caveat = context_.workload.caveat;
      !caveat.empty() && !result_.has_note(Note::Code::caveat))
    result_.notes.push_back({Note::Code::caveat, caveat});
  result_.timer = on_device ? job.timer : Timer::wall;
  FinalCheck found{.result = result_, .checked = checked_, .overhead = context_.executor.overhead(job)};
  found.has_regime = job.working_set || (!job.has_copies() && context_.workload.steps == 0 && job.bytes > 0);
  return found;
}

}  // namespace clsweep
