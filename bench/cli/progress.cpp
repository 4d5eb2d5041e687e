#include "cli/progress.hpp"

#include <fmt/format.h>

#include <utility>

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

void Progress::show(size_t cases_done, double work_done, std::string_view activity) {
  const double now = watch_.seconds();
  if (std::exchange(work_done_, work_done) < work_done) advanced_at_ = now;
  if (now - shown_at_ < (on_terminal_ ? 0.1 : 5)) return;
  shown_at_ = now;
  // The estimates are scaled by how they have held so far, little at first.
  const double pace = (advanced_at_ + 5) / (work_done_ + 5);
  const double left = std::min(advanced_at_ + pace * (work_ - work_done_), deadline_seconds_) - now;
  constexpr size_t bar = 20;
  const auto filled = std::min(static_cast<size_t>(bar * work_done_ / work_), bar);
  const std::string line = fmt::format("[{}{}] {}/{} cases, about {:.0f} s left  {}",
                                       std::string(filled, '#'), std::string(bar - filled, '.'), cases_done,
                                       cases_, std::max(left, 1.0), printable(activity));
  print_status(on_terminal_ ? "\r" + line.substr(0, stderr_columns().value_or(80) - 1) + "\x1b[K"
                            : line + "\n");
}

}  // namespace clsweep
