#include "runner/metering.hpp"

#include "analysis/summary.hpp"
#include "platform/pauses.hpp"

namespace clsweep {
namespace {

constexpr size_t metered_in_a_quick_run = 2;

Answer ask_within(const Metering& metering, const Case& spec, const Order& order, double limit_seconds) {
  const Waiting waiting;
  const RunningWatch watch;
  const auto overdue = [&] {
    metering.show_progress(spec);
    if (interrupt_signal() != 0 || metering.seconds_left() < 0) throw Stopped();
    return watch.seconds() > limit_seconds ? std::optional(limit_seconds) : std::nullopt;
  };
  overdue();
  return metering.workers.ask(metering.campaign.run.device(spec.device), order, overdue);
}

// A sensor's library that fails here is no case's fault.
bool is_ready_to_meter(const Metering& metering, const Case& spec) {
  const DeviceInfo& device = metering.campaign.run.device(spec.device);
  if (metering.workers.generation(device) == 0) return false;
  const Answer answer = ask_within(metering, spec, {.task = Task::find_meter}, least_patience_seconds);
  const auto* message = std::get_if<Message>(&answer);
  return message != nullptr && message->has_meter;
}

void add_watts(Result& result, const MeteredStretch& stretch) {
  const bool moves_bytes = result.spec.role == Role::memory;
  const auto work = static_cast<double>(moves_bytes ? result.bytes : result.ops);
  result.metrics["watts"] = stretch.watts;
  result.metrics[moves_bytes ? "gb_per_s_per_watt" : "gops_per_watt"] =
      work * stretch.launches_per_second / 1e9 / stretch.watts;
  result.metrics["metered_seconds"] = stretch.seconds;
  result.conditions["watts_from"] = stretch.is_counted ? "energy counter" : "power gauge";
}

// False if the device's other cases should not be tried.
bool meter_case(const Metering& metering, Result& result) {
  const SampledCase& sampled = metering.campaign.sampled.at(result.spec.name);
  const Case spec = result.spec;
  const double need = longest_stretch_seconds + 2 * sampled.check_seconds;
  const double limit = metering.campaign.options.sampling.timeout_seconds - sampled.spent_seconds;
  // With room to spare, so that only a hang takes a result away.
  if (limit < 2 * need || metering.seconds_left() < need) return true;

  const uint64_t pauses = pause_count();
  metering.workers.were_disturbed();
  const Answer answer =
      ask_within(metering, spec, {.task = Task::meter, .spec = spec, .choice = sampled.choice}, limit);
  const bool has_company =
      metering.workers.were_disturbed() && metering.campaign.run.device(spec.device).is_cpu();
  const auto* message = std::get_if<Message>(&answer);
  const auto failure = message != nullptr ? message->failure : std::get<Loss>(answer).as_result_of(spec);
  if (failure && failure->status == Status::skipped) return true;
  if (failure) {
    result.fail(failure->cause.value_or(Cause::host_failed),
                "When it ran again for its watts: " + failure->reason.value_or(""));
    metering.journal.append(result);
    return false;
  }
  if (!message->stretch || has_company) return false;
  // Only the last launch was verified, so the others must have taken their time.
  const bool is_doubtful = implausibly_fast(Timing::of_batch(1, 1 / message->stretch->launches_per_second),
                                            Timing::of_batch(1, result.wall_seconds.value_or(0)));
  if (pause_count() != pauses || is_doubtful) return true;
  add_watts(result, *message->stretch);
  metering.journal.append(result);
  return true;
}

void meter_device(const Metering& metering, std::vector<const Result*> peaks) {
  std::erase_if(peaks,
                [&](const Result* peak) { return !metering.campaign.sampled.contains(peak->spec.name); });
  if (metering.campaign.options.selection.quick) peaks.resize(std::min(peaks.size(), metered_in_a_quick_run));
  if (peaks.empty() || !is_ready_to_meter(metering, peaks[0]->spec)) return;
  std::vector<Result>& results = metering.campaign.run.results;
  for (const Result* peak : peaks) {
    if (!meter_case(metering, results[static_cast<size_t>(peak - results.data())])) return;
  }
}

}  // namespace

void measure_watts(const Metering& metering) {
  try {
    for (const Peaks& peaks : peaks_of(metering.campaign.run)) meter_device(metering, working_peaks(peaks));
  } catch (const Stopped&) {
    // Every case has its result, so the run is complete all the same.
  }
  metering.journal.sync();
}

}  // namespace clsweep
