// Power from an energy counter. The counter moves in steps, as seldom as ten times a second, so the energy is
// only known from one step to another, and a step's time only as lying between two looks.
#pragma once

#include <deque>
#include <optional>

namespace clsweep {

struct PowerSpan {
  double from_seconds = 0;
  double to_seconds = 0;
  double watts = 0;
  double error = 0;  // the most that the steps' times can put it off by, as a share
};

class EnergySteps {
 public:
  // The counter showed `joules` at some time between the two.
  void add(double asked_at_seconds, double answered_at_seconds, double joules);

  // Whether the counter has been watched for long enough to have moved, and has not.
  [[nodiscard]] bool is_stuck() const;

  // The best known span that starts and ends in this time.
  [[nodiscard]] std::optional<PowerSpan> within(double from_seconds, double to_seconds) const;

  // The span from the step that ended the last one to the latest step. It starts earlier if it needs that to
  // be well known. Nothing if there is no new step, or no span is known well enough.
  std::optional<PowerSpan> take();

 private:
  struct Step {
    double earliest = 0;
    double latest = 0;
    double joules = 0;
  };
  static PowerSpan span_of(const Step& first, const Step& last);

  std::optional<Step> first_look_;
  Step last_look_;
  std::deque<Step> steps_;
  size_t new_steps_ = 0;
};

}  // namespace clsweep
