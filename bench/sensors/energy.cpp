#include "sensors/energy.hpp"

#include <algorithm>

namespace clsweep {
namespace {

constexpr double stuck_after_seconds = 0.5;

// A span grows back in time until it is known this well, or is this long. It is given up at the third figure.
constexpr double wanted_power_error = 0.02;
constexpr double longest_reach_seconds = 1;
constexpr double most_power_error = 0.05;

}  // namespace

void EnergySteps::add(double asked_at_seconds, double answered_at_seconds, double joules) {
  const Step look{asked_at_seconds, answered_at_seconds, joules};
  // A counter that falls was reset.
  if (first_look_ && joules < last_look_.joules) *this = {};
  if (!first_look_) {
    first_look_ = look;
  } else if (joules > last_look_.joules) {
    steps_.push_back({last_look_.earliest, answered_at_seconds, joules});
    ++new_steps_;
  }
  last_look_ = look;
}

bool EnergySteps::is_stuck() const {
  return first_look_ && steps_.empty() && last_look_.earliest - first_look_->latest > stuck_after_seconds;
}

PowerSpan EnergySteps::span_of(const Step& first, const Step& last) {
  PowerSpan span{(first.earliest + first.latest) / 2, (last.earliest + last.latest) / 2};
  const double seconds = span.to_seconds - span.from_seconds;
  span.watts = (last.joules - first.joules) / seconds;
  span.error = (first.latest - first.earliest + last.latest - last.earliest) / 2 / seconds;
  return span;
}

std::optional<PowerSpan> EnergySteps::within(double from_seconds, double to_seconds) const {
  std::optional<PowerSpan> best;
  for (auto first = steps_.begin(); first != steps_.end(); ++first) {
    if (first->earliest < from_seconds) continue;
    for (auto last = first + 1; last != steps_.end() && last->latest <= to_seconds; ++last) {
      const PowerSpan span = span_of(*first, *last);
      if (!best || span.error < best->error) best = span;
    }
  }
  return best;
}

std::optional<PowerSpan> EnergySteps::take() {
  if (new_steps_ == 0 || steps_.size() < 2) return std::nullopt;
  size_t first = steps_.size() - std::min(new_steps_ + 1, steps_.size());
  PowerSpan span = span_of(steps_[first], steps_.back());
  while (first > 0 && span.error > wanted_power_error &&
         span.to_seconds - span.from_seconds < longest_reach_seconds)
    span = span_of(steps_[--first], steps_.back());
  new_steps_ = 0;
  while (steps_.size() > 2 && steps_[1].latest < steps_.back().earliest - longest_reach_seconds)
    steps_.pop_front();
  return span.error <= most_power_error ? std::optional(span) : std::nullopt;
}

}  // namespace clsweep
