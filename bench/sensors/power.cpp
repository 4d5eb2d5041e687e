#include "sensors/power.hpp"

#include <algorithm>
#include <utility>

namespace clsweep {
namespace {

// The clocks rise, and a counter's step may tell of the tenth of a second before the last.
constexpr double ramp_seconds = 0.15;

// Two steps of the slowest counters.
constexpr double least_span_seconds = 0.18;

// A counter gets this long to reach the first error. Then the second will do, or else the gauge.
constexpr double counter_patience_seconds = 0.6;
constexpr double wanted_power_error = 0.03;
constexpr double most_power_error = 0.05;

constexpr double longest_reach_seconds = 1;

// Some of NVIDIA's counters lose energy when they are read often. A gauge that lags no more than this shows
// that.
constexpr double prompt_gauge_seconds = 0.25;
constexpr double least_share_of_gauge = 0.9;

}  // namespace

void PowerRecord::add_count(double asked_at_seconds, double answered_at_seconds, double joules) {
  const auto before = std::exchange(last_look_, Step{asked_at_seconds, answered_at_seconds, joules});
  if (!before || joules == before->joules) return;
  if (joules < before->joules) {  // it was reset
    steps_.clear();
    new_steps_ = 0;
    return;
  }
  steps_.push_back({before->earliest, answered_at_seconds, joules});
  ++new_steps_;
}

void PowerRecord::add_gauge(double at_seconds, const PowerGauge& gauge) {
  // Until then it tells of the time before the load.
  if (at_seconds < gauge.lag_seconds) return;
  shown_.push_back({at_seconds, gauge});
  ++new_shown_;
}

PowerSpan PowerRecord::span_of(const Step& first, const Step& last) {
  PowerSpan span{(first.earliest + first.latest) / 2, (last.earliest + last.latest) / 2};
  span.watts = (last.joules - first.joules) / span.seconds();
  span.error = (first.latest - first.earliest + last.latest - last.earliest) / 2 / span.seconds();
  return span;
}

std::optional<PowerSpan> PowerRecord::gauged_since(double seconds) const {
  const auto first = std::find_if(shown_.begin(), shown_.end(),
                                  [&](const Shown& shown) { return shown.at_seconds >= seconds; });
  if (first == shown_.end()) return std::nullopt;
  PowerSpan span{first->at_seconds, shown_.back().at_seconds, 0, 0, false};
  for (auto shown = first; shown != shown_.end(); ++shown) span.watts += shown->gauge.watts;
  span.watts /= static_cast<double>(shown_.end() - first);
  return span;
}

PowerSpan PowerRecord::checked_by_gauge(const PowerSpan& counted) const {
  const auto gauged = gauged_since(counted.from_seconds);
  const bool is_witness =
      gauged && gauged->seconds() > 0 && shown_.back().gauge.lag_seconds <= prompt_gauge_seconds;
  return is_witness && counted.watts < least_share_of_gauge * gauged->watts ? *gauged : counted;
}

std::optional<PowerSpan> PowerRecord::steady() const {
  std::optional<PowerSpan> best;
  for (auto first = steps_.begin(); first != steps_.end(); ++first) {
    const PowerSpan span = span_of(*first, steps_.back());
    if (first->earliest >= ramp_seconds && span.seconds() >= least_span_seconds &&
        (!best || span.error < best->error))
      best = span;
  }
  const bool is_late = !last_look_ || last_look_->latest > counter_patience_seconds;
  if (best && best->error <= (is_late ? most_power_error : wanted_power_error))
    return checked_by_gauge(*best);
  const auto gauged = gauged_since(ramp_seconds);
  return is_late && gauged && gauged->seconds() >= least_span_seconds ? gauged : std::nullopt;
}

std::optional<double> PowerRecord::take_watts() {
  std::optional<PowerSpan> span;
  if (new_steps_ > 0 && steps_.size() > 1) {
    size_t first = steps_.size() - std::min(new_steps_ + 1, steps_.size());
    span = span_of(steps_[first], steps_.back());
    while (first > 0 && span->error > wanted_power_error && span->seconds() < longest_reach_seconds)
      span = span_of(steps_[--first], steps_.back());
    span = span->error <= most_power_error ? std::optional(checked_by_gauge(*span)) : std::nullopt;
  }
  if (!span && new_shown_ > 0) span = gauged_since(shown_[shown_.size() - new_shown_].at_seconds);

  new_steps_ = new_shown_ = 0;
  while (steps_.size() > 2 && steps_[1].latest < steps_.back().earliest - longest_reach_seconds)
    steps_.pop_front();
  while (!shown_.empty() && shown_.front().at_seconds < shown_.back().at_seconds - 2 * longest_reach_seconds)
    shown_.pop_front();
  return span ? std::optional(span->watts) : std::nullopt;
}

}  // namespace clsweep
