#include "measure/trial.hpp"

#include <fmt/format.h>

#include <cmath>

#include "measure/verify.hpp"
#include "runner/schedule.hpp"
#include "search/forms.hpp"

namespace clsweep {
namespace {

TunedForm describe(const Candidate& winner, uint64_t candidates) {
  TunedForm form{.name = winner.form().name(), .candidates = candidates};
  for (const Kernel* kernel : winner.job().kernels()) {
    form.kernel = kernel->name;
    form.build_options = kernel->build_options;
    form.global = kernel->global;
  }
  return form;
}

}  // namespace

void Trial::prepare() {
  Case& spec = result_.spec;
  if (spec.variant == Variant::tuned) {
    const Choice choice = search_forms(context_, spec);
    candidate_ = std::make_unique<Candidate>(context_, spec, choice.form);
    result_.form = describe(*candidate_, choice.candidates);
    result_.notes = choice.notes;
    spec.local = candidate_->form().local;
  } else {
    candidate_ = std::make_unique<Candidate>(context_, spec, Form{.local = spec.local});
  }
  const Job& job = candidate_->job();
  result_.bytes = job.bytes;
  result_.ops = job.ops;
  result_.working_set_bytes = job.working_set_bytes();
  checked_launch();
  result_.zero_copy = candidate_->launcher().zero_copy();
  overhead_ = context_.executor.overhead(job);
  warm_up();
  for (const Sample& sample : earlier_) {
    if (sample.work == work()) keep(sample.timing, sample.timing.total_wall);
  }
}

std::string Trial::work() const {
  return fmt::format("{}; {}; {}", candidate_->form().name(), extent_text(result_.spec.local), result_.ops);
}

void Trial::keep(const Timing& timing, double seconds_spent) {
  sampled_ += samples_.emplace_back(timing);
  seconds_spent_ += seconds_spent;
}

// With `repeat`, what is checked is the output of a launch that follows another, as the timed ones do.
Timing Trial::checked_launch(bool repeat) {
  candidate_->launcher().reset();
  Timing timing = candidate_->launch(1);
  // Only the slower of the two is sure to have done the work.
  if (repeat)
    timing = std::max(timing, candidate_->launch(1), [](auto& a, auto& b) { return a.wall() < b.wall(); });
  const Findings findings = verify_outputs(candidate_->job(), candidate_->launcher());
  result_.ops = findings.ops.value_or(result_.ops);
  result_.metrics = findings.metrics;
  checked_ += timing;
  return timing;
}

// Also finds how many launches make a sample long enough for any timer to resolve.
void Trial::warm_up() {
  const Sampling& sampling = context_.sampling;
  const double longest = sampling.seconds_for(result_.spec) / 4;
  // Where nothing was left to compile, one long checked launch was warm-up enough.
  const bool compiled = context_.device.is_host() || result_.form;
  if (compiled && checked_.wall() > std::max(longest, sampling.sample_seconds) + sampling.warm_up_seconds) {
    result_.launches_per_sample = std::max<uint64_t>(sampling.launches_per_sample, 1);
    return;
  }
  const Stopwatch watch;
  std::vector<double> times;
  uint64_t batch = 1;
  do {
    // Not the launch's own time: emptying caches and filling queues take time too.
    const Stopwatch batch_watch;
    const Timing timing = candidate_->launch(batch);
    const double seconds = std::max(batch_watch.seconds(), 1e-9) / static_cast<double>(batch);
    times.push_back(timing.wall());
    result_.launches_per_sample =
        static_cast<uint64_t>(std::clamp(std::ceil(sampling.sample_seconds / seconds), 1.0, 1e9));
    batch = std::min(result_.launches_per_sample, static_cast<uint64_t>(2e-3 / seconds) + 1);
  } while (watch.seconds() < sampling.warm_up_seconds || (!settled(times) && watch.seconds() < longest));
  if (sampling.launches_per_sample > 0) result_.launches_per_sample = sampling.launches_per_sample;
}

Sample Trial::sample(uint64_t launches) {
  const Stopwatch watch;
  const Timing timing = candidate_->launch(launches);
  keep(timing, watch.seconds());
  return {work(), timing};
}

std::vector<double> Trial::times(bool from_events) const {
  std::vector<double> times(samples_.size());
  std::transform(samples_.begin(), samples_.end(), times.begin(),
                 [&](const Timing& sample) { return from_events ? sample.event() : sample.wall(); });
  return times;
}

bool Trial::precise() const {
  // An interval that is looked at after every sample is sometimes narrow by luck, less so with more samples.
  return context_.sampling.repetitions == 0 && samples_.size() >= 2 * samples_for_interval &&
         estimate(times(wants_events() && events_hold())).precise();
}

bool Trial::exhausted() const {
  constexpr size_t most_samples = 200;
  if (context_.sampling.repetitions > 0) return samples_.size() >= context_.sampling.repetitions;
  const double allowed = context_.sampling.seconds_for(result_.spec);
  // An interval is worth overrunning the case's time for, but not without limit.
  if (samples_.size() < samples_for_interval) {
    return samples_.size() >= 3 &&
           seconds_spent_ > 5 * std::max(allowed, 2 * context_.sampling.sample_seconds);
  }
  return seconds_spent_ >= allowed || samples_.size() >= most_samples;
}

void Trial::conclude() {
  result_.conditions = context_.executor.conditions();
  checked_launch(!context_.device.is_host() && !candidate_->job().has_copies());
  if (context_.device.is_host()) return;

  // A dropped launch leaves the right answer in place, so only a poisoned output can vouch for a fast time.
  const auto doubtful = [&](const Timing& sample) { return implausibly_fast(sample, checked_); };
  std::vector<Timing> retaken;
  while (retaken.size() < samples_for_interval && std::any_of(samples_.begin(), samples_.end(), doubtful)) {
    retaken.push_back(checked_launch());
  }
  const size_t wanted = samples_.size();
  const size_t dropped = std::erase_if(samples_, doubtful);
  if (dropped == 0) return;
  while (context_.sampling.repetitions > 0 && retaken.size() < dropped) retaken.push_back(checked_launch());
  for (const Timing& timing : retaken) keep(timing, 0);
  samples_.resize(std::min(samples_.size(), wanted));
  result_.notes.push_back(
      {Note::Code::samples_replaced,
       fmt::format("{} of {} samples were implausibly fast, and gave way to launches on a poisoned output.",
                   dropped, wanted)});
}

bool Trial::wants_events() const {
  return !context_.device.is_host() && candidate_->job().timer == Timer::event;
}

bool Trial::events_hold() const { return events_plausible(sampled_, overhead_); }

Result Trial::finish(bool trust_events) {
  const Job& job = candidate_->job();
  const bool from_events = wants_events() && trust_events;
  if (wants_events() && !trust_events)
    result_.notes.push_back(
        {Note::Code::wall_clock,
         "The driver's event times disagree with the wall clock, so the wall clock was used."});
  result_.check = job.check;
  result_.timer = from_events ? Timer::event : Timer::wall;
  result_.seconds = estimate(times(from_events));
  result_.wall_seconds = median_of(times(false));
  if (!job.has_copies() && context_.workload.steps == 0 && job.bytes > 0) {
    result_.regime = regime_of(*result_.wall_seconds, overhead_.typical, result_.working_set_bytes,
                               context_.device.cache_bytes);
  }
  return result_;
}

}  // namespace clsweep
