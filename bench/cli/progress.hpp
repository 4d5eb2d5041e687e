#pragma once

#include <string>
#include <string_view>

#include "model/timing.hpp"

namespace clsweep {

// A bar on a terminal; elsewhere a line now and then.
class Progress {
 public:
  // The work is counted in estimated seconds.
  Progress(size_t cases, double work, double deadline_seconds);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void finished(double work);
  void show(std::string_view activity);

 private:
  size_t cases_;
  size_t cases_done_ = 0;
  double work_;
  double work_done_ = 0;
  double deadline_seconds_;
  double shown_at_ = -1e9;
  double finished_at_ = 0;
  bool on_terminal_;
  Stopwatch watch_;
};

}  // namespace clsweep
