#pragma once

#include <string>
#include <string_view>

#include "platform/pauses.hpp"

namespace clsweep {

// A bar on a terminal; elsewhere a line now and then.
class Progress {
 public:
  // The work is counted in estimated seconds.
  Progress(size_t cases, double work, double deadline_seconds);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(size_t cases_done, double work_done, std::string_view activity);

 private:
  size_t cases_;
  double work_;
  double work_done_ = 0;
  double deadline_seconds_;
  double shown_at_ = -1e9;
  double advanced_at_ = 0;
  bool on_terminal_;
  RunningWatch watch_;
};

}  // namespace clsweep
