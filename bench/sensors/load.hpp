// Whether other programs are using the cores that are being measured.
#pragma once

#include <deque>

#include "model/result.hpp"
#include "platform/machine.hpp"

namespace clsweep {

struct LoadReading {
  double at_seconds = 0;
  machine::CoreSeconds all;
  double own_seconds = 0;  // of clsweep's processes together
};

class LoadMonitor {
 public:
  // The kernel counts in hundredths of a second, so readings closer than this say nothing.
  static constexpr double least_step_seconds = 0.04;

  explicit LoadMonitor(const LoadReading& first) : recent_{first} {}

  void add(const LoadReading& reading);

  // Leaves out the time since the last reading.
  void start_again(const LoadReading& reading) { recent_ = {reading}; }

  [[nodiscard]] double last_reading_seconds() const { return recent_.back().at_seconds; }

  // Over the fifth of a second, or more, up to the last reading.
  [[nodiscard]] bool busy() const { return busy_; }
  [[nodiscard]] const OtherLoad& so_far() const { return so_far_; }

 private:
  std::deque<LoadReading> recent_;
  bool busy_ = false;
  OtherLoad so_far_;
};

}  // namespace clsweep
