#include "cli/progress.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "platform/terminal.hpp"

namespace clsweep {

Progress::Progress(size_t cases, double work, double deadline_seconds)
    : cases_(cases),
      work_(std::max(work, 1e-9)),
      deadline_seconds_(deadline_seconds),
      on_terminal_(stderr_columns()) {}

Progress::~Progress() {
  if (on_terminal_) print_status("\r\x1b[K");
}

void Progress::finished(double work) {
  ++cases_done_;
  work_done_ += work;
  finished_at_ = watch_.seconds();
}

void Progress::show(std::string_view activity) {
  const double now = watch_.seconds();
  if (now - shown_at_ < (on_terminal_ ? 0.1 : 5)) return;
  shown_at_ = now;
  // The estimates are scaled by how they have held so far, little at first.
  const double pace = (finished_at_ + 5) / (work_done_ + 5);
  const double left = std::min(finished_at_ + pace * (work_ - work_done_), deadline_seconds_) - now;
  constexpr size_t bar = 20;
  const auto filled = std::min(static_cast<size_t>(bar * work_done_ / work_), bar);
  const std::string line = fmt::format("[{}{}] {}/{} cases, about {:.0f} s left  {}",
                                       std::string(filled, '#'), std::string(bar - filled, '.'), cases_done_,
                                       cases_, std::max(left, 1.0), printable(activity));
  print_status(on_terminal_ ? "\r" + line.substr(0, stderr_columns().value_or(80) - 1) + "\x1b[K"
                            : line + "\n");
}

}  // namespace clsweep
