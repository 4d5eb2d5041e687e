// Results go to stdout, everything else to stderr.
#pragma once

#include <string>
#include <string_view>

#include "model/timing.hpp"

namespace clsweep {

// Throws if stdout cannot take it, unless its reader has simply left.
void print_result(std::string_view text);
void print_note(std::string_view line);

bool stdout_wants_colour();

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
