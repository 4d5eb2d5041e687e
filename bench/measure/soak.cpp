#include "measure/soak.hpp"

#include <fmt/format.h>

#include <bit>

#include "measure/fixture.hpp"
#include "measure/verify.hpp"
#include "model/statistics.hpp"
#include "sensors/sensors.hpp"

namespace clsweep {
namespace {

// No launch should take longer, so that a display stays alive and an interrupt is answered.
constexpr double longest_soak_launch_seconds = 0.05;

// At the start they take up to this long, which leaves room for a device that slows down. The lighter loads
// get less, so that the device does not cool between the heavy launches.
constexpr double heavy_launch_seconds = 0.025;
constexpr double light_launch_seconds = 0.005;

// The matrix units' sums stay exact for this many times their workload's steps.
constexpr uint64_t most_lengthening = 16;

constexpr size_t burst_rounds = 5;

// The workload on inputs that draw the most power, with an output that a kernel may read.
Workload strenuous(Workload workload) {
  workload.job = [make = workload.job](const Workload& self, Request request) {
    request.strenuous = true;
    Job job = make(self, request);
    for (Argument& argument : job.arguments) {
      auto* array = std::get_if<Array>(&argument);
      if (array != nullptr && array->is_output()) array->access = Access::read_write;
    }
    return job;
  };
  return workload;
}

}  // namespace

double SoakWork::seconds(const DeviceInfo& device) const {
  return !device.is_cpu() && clocks_agree(timing, 0.9, brief_launch_seconds) ? timing.total_event
                                                                             : timing.total_wall;
}

RepeatedCase::RepeatedCase(const Context& plain, Case spec, const Chooser& choose, double launch_seconds)
    : workload_(strenuous(plain.workload)),
      context_{workload_, plain.device, plain.executor, plain.sampling, plain.free_host_bytes},
      spec_(std::move(spec)) {
  Form form = choose(context_);
  double room = 0;
  {
    Candidate trial(context_, spec_, form);
    form = trial.form();
    room = launch_seconds / trial.launch(3).fastest_wall;
  }
  const double steps = std::clamp(room * static_cast<double>(form.steps), 4.0,
                                  static_cast<double>(most_lengthening * workload_.steps));
  form.steps = std::bit_floor(static_cast<uint64_t>(steps));
  least_steps_ = std::max<uint64_t>(form.steps / 8, 4);
  record_ = {.workload = spec_.workload, .role = spec_.role.value(), .type = spec_.type, .form = form.name()};
  build(form);
}

void RepeatedCase::build(const Form& form) {
  comparer_.reset();
  candidate_.reset();
  context_.workspace = context_.executor.new_workspace();
  tally_ = {};
  candidate_ = std::make_unique<Candidate>(context_, spec_, form);
  Launcher& launcher = candidate_->launcher();
  launcher.reset();
  launcher.launch(1);
  verify_outputs(candidate_->job(), launcher);
  const Array& output = *candidate_->job().arrays().back();
  comparison_ = output_comparer(context_.device, Request{spec_, context_.device}.threads(), output,
                                read_elements(output, launcher));
  comparer_ = context_.workspace->prepare(comparison_.job);
  launcher.reset();
}

SoakWork RepeatedCase::launch() {
  if (long_launches_ >= 3 && candidate_->form().steps > least_steps_) {
    Form shorter = candidate_->form();
    shorter.steps /= 2;
    long_launches_ = 0;
    build(shorter);
  }
  const SoakWork work{static_cast<double>(candidate_->job().ops), candidate_->launch(1)};
  if (const BadWords bad = tally_.launch(comparison_, *comparer_); bad.count > 0) {
    const BadWord& word = bad.examples.at(0);
    throw WrongOutput(fmt::format(
        "Launch {} of {} in {} gave {} wrong {}: at offset {:#x} of its output is {:#010x}, not {:#010x}.",
        record_.launches + 1, spec_.workload, name_of(spec_.type), bad.count,
        bad.count == 1 ? "word" : "words", word.offset, word.found, word.expected));
  }
  ++record_.launches;
  const double seconds = work.seconds(context_.device);
  // One that was as long in the burst waits for something else than its steps.
  const bool has_grown = record_.launch_seconds > 0 && seconds > 1.2 * record_.launch_seconds;
  long_launches_ = has_grown && seconds > longest_soak_launch_seconds ? long_launches_ + 1 : 0;
  return work;
}

void Soaker::add(const Context& context, const Case& spec, const RepeatedCase::Chooser& choose) {
  try {
    loads_.push_back(std::make_unique<RepeatedCase>(
        context, spec, choose, loads_.empty() ? heavy_launch_seconds : light_launch_seconds));
  } catch (const Unsupported&) {
    last_refusal_ = std::current_exception();
  }
}

void Soaker::measure_burst(const DeviceInfo& device) {
  if (loads_.empty()) std::rethrow_exception(last_refusal_);
  // The heaviest comes last, since it can bring the clock down within a few launches.
  for (auto load = loads_.rbegin(); load != loads_.rend(); ++load) {
    std::vector<double> rates;
    std::vector<double> times;
    while (rates.size() < burst_rounds) {
      const SoakWork work = (*load)->launch();
      rates.push_back(work.gops(device));
      times.push_back(work.seconds(device));
    }
    // A CPU's fastest launch is a lucky one. A GPU's is the one at its full clock.
    SoakLoad& record = (*load)->record();
    record.burst_gops = device.is_cpu() ? median_of(rates) : *std::max_element(rates.begin(), rates.end());
    record.launch_seconds = median_of(times);
    record.launches = 0;
  }
}

Soak Soaker::attempt(const std::function<void()>& step) {
  try {
    if (!mishap_) step();
  } catch (const std::exception&) {
    mishap_ = mishap_of_exception();
  }
  return so_far();
}

Soak Soaker::so_far() const {
  Soak soak{.mishap = mishap_};
  for (const auto& load : loads_) soak.loads.push_back(load->record());
  return soak;
}

void Soaker::run(const DeviceInfo& device, double seconds, double point_seconds,
                 const std::function<void(const Soak&)>& report) {
  SensorLog sensors(device);
  const Stopwatch watch;
  Stopwatch since_report;
  for (double now = 0; now < seconds;) {
    // The last point takes what is left, and so is never too short for the sensors.
    const double end = seconds - now < 1.5 * point_seconds ? seconds : now + point_seconds;
    std::vector<SoakWork> sums(loads_.size());
    do {
      if (since_report.seconds() > 0.4) {
        report(so_far());
        since_report = {};
      }
      for (size_t at = 0; at < loads_.size(); ++at) {
        const SoakWork work = loads_[at]->launch();
        sums[at].ops += work.ops;
        sums[at].timing += work.timing;
      }
      now = watch.seconds();
    } while (now < end);
    Soak news = so_far();
    news.points = {{.reading = sensors.take()}};
    for (const SoakWork& sum : sums) news.points[0].gops.push_back(sum.gops(device));
    report(news);
    since_report = {};
  }
}

}  // namespace clsweep
