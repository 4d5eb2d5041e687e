#include "measure/heat.hpp"

#include "measure/round.hpp"
#include "measure/trial.hpp"
#include "model/errors.hpp"

namespace clsweep {
namespace {

class HeatRunner {
 public:
  HeatRunner(const Context& context, std::span<const Case> cases, const SamplesSoFar& earlier,
             const HeatListener& listener)
      : context_(context), listener_(listener) {
    for (const Case& spec : cases) {
      const auto found = earlier.find(spec.name);
      trials_.push_back(std::make_unique<Trial>(
          context, spec, found == earlier.end() ? std::vector<Sample>{} : found->second));
    }
  }

  bool run() {
    for (const size_t position : alive()) attempt(position, [](Trial& trial) { trial.prepare(); });
    for (size_t round = 0; sample_round(round);) ++round;
    for (const size_t position : alive()) attempt(position, [](Trial& trial) { trial.conclude(); });
    const bool trust_events = events_hold();
    for (const size_t position : alive())
      listener_.finished(position, trials_[position]->finish(trust_events));
    return driver_works_;
  }

 private:
  [[nodiscard]] std::vector<size_t> alive() const {
    std::vector<size_t> positions;
    for (size_t position = 0; position < trials_.size() && driver_works_; ++position) {
      if (trials_[position]) positions.push_back(position);
    }
    return positions;
  }

  // A step that throws ends its case.
  void attempt(size_t position, const std::function<void(Trial&)>& step) {
    if (!driver_works_) return;
    listener_.working_on(position);
    try {
      return step(*trials_[position]);
    } catch (const DriverFailure&) {
      driver_works_ = false;
      listener_.finished(position, result_of_exception(trials_[position]->result()));
    } catch (const std::exception&) {
      listener_.finished(position, result_of_exception(trials_[position]->result()));
    }
    trials_[position].reset();
  }

  double take_sample(size_t position, uint64_t launches) {
    double seconds = 0;
    attempt(position, [&](Trial& trial) {
      const Sample sample = trial.sample(launches);
      listener_.sampled(position, sample);
      seconds = sample.timing.total_wall;
    });
    return seconds;
  }

  // All cases go on while any needs to, so that all see the same stretch of time.
  bool sample_round(size_t round) {
    std::vector<Turn> turns;
    bool needed = false;
    for (const size_t position : alive()) {
      Trial& trial = *trials_[position];
      if (trial.exhausted()) continue;
      needed = needed || !trial.precise();
      turns.push_back({trial.result().spec.name, trial.launches_per_sample(),
                       [this, position](uint64_t launches) { return take_sample(position, launches); }});
    }
    if (!needed) return false;
    // No case always follows the same neighbour.
    if (round % 2 == 1) std::reverse(turns.begin(), turns.end());
    run_round(turns);
    return true;
  }

  // One verdict for the heat: cases that are ranked against each other need the same clock.
  bool events_hold() {
    bool probed = false;
    bool hold = true;
    for (const size_t position : alive()) {
      attempt(position, [&](Trial& trial) {
        if (!hold || !trial.wants_events()) return;
        hold = trial.events_hold() && (probed || context_.executor.event_clock_holds());
        probed = true;
      });
    }
    return hold;
  }

  const Context& context_;
  const HeatListener& listener_;
  std::vector<std::unique_ptr<Trial>> trials_;
  bool driver_works_ = true;
};

}  // namespace

bool measure_heat(const Context& context, std::span<const Case> cases, const SamplesSoFar& earlier,
                  const HeatListener& listener) {
  return HeatRunner(context, cases, earlier, listener).run();
}

Result result_of_exception(Result so_far) {
  try {
    throw;
  } catch (const CaseFailure& error) {
    so_far.fail(error.cause, error.what());
  } catch (const std::bad_alloc&) {
    so_far.fail(Cause::host_failed, "The host ran out of memory.");
  } catch (const std::exception& error) {
    so_far.fail(Cause::host_failed, error.what());
  }
  return so_far;
}

}  // namespace clsweep
