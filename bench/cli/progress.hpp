#pragma once

#include <optional>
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

// The same for work that goes in stages, each of which knows only how much of it is done.
class StageProgress {
 public:
  explicit StageProgress(std::optional<double> budget_seconds) : budget_seconds_(budget_seconds) {}
  StageProgress(const StageProgress&) = delete;
  StageProgress& operator=(const StageProgress&) = delete;
  ~StageProgress() { clear(); }

  void show(double share, std::string_view activity);
  // Makes room for other text.
  void clear();

 private:
  std::optional<double> budget_seconds_;
  RunningWatch watch_;
  double shown_at_ = 0;
  double share_ = 0;
  double stage_began_at_ = 0;
  bool on_screen_ = false;
};

}  // namespace clsweep
