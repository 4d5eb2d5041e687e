// Power from looks at an energy counter and a gauge. A counter moves in steps, as seldom as ten times a
// second, so the energy is only known from one step to another, and a step's time only as lying between two
// looks.
#pragma once

#include <deque>
#include <optional>

#include "platform/sensor_source.hpp"

namespace clsweep {

struct PowerSpan {
  double from_seconds = 0;
  double to_seconds = 0;
  double watts = 0;
  double error = 0;        // the most that the steps' times can put it off by, as a share
  bool is_counted = true;  // and not from the gauge

  [[nodiscard]] double seconds() const { return to_seconds - from_seconds; }
};

// Times are from the start of the load.
class PowerRecord {
 public:
  // The counter showed `joules` at some time between the two.
  void add_count(double asked_at_seconds, double answered_at_seconds, double joules);
  void add_gauge(double at_seconds, const PowerGauge& gauge);

  // For a steady load, without its ramp. Nothing until it is known well enough.
  [[nodiscard]] std::optional<PowerSpan> steady() const;

  // For the time since the last call. A counter's span starts earlier if it needs that to be well known.
  std::optional<double> take_watts();

 private:
  struct Step {
    double earliest = 0;
    double latest = 0;
    double joules = 0;
  };
  struct Shown {
    double at_seconds = 0;
    PowerGauge gauge;
  };

  static PowerSpan span_of(const Step& first, const Step& last);
  [[nodiscard]] std::optional<PowerSpan> gauged_since(double seconds) const;
  [[nodiscard]] PowerSpan checked_by_gauge(const PowerSpan& counted) const;

  std::optional<Step> last_look_;
  std::deque<Step> steps_;
  std::deque<Shown> shown_;
  size_t new_steps_ = 0;
  size_t new_shown_ = 0;
};

}  // namespace clsweep
