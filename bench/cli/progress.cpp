#include "cli/progress.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/text.hpp"
#include "platform/terminal.hpp"
#include "platform/wrapping.hpp"

namespace clsweep {
namespace {

double seconds_between_lines() { return stderr_columns() ? 0.1 : 5; }

void print_bar(double share, const std::string& text) {
  constexpr size_t bar = 20;
  const auto filled = static_cast<size_t>(bar * std::clamp(share, 0.0, 1.0));
  const std::string line =
      fmt::format("[{}{}] {}", std::string(filled, '#'), std::string(bar - filled, '.'), printable(text));
  const auto columns = stderr_columns();
  const size_t width = std::min(page_width(), std::max<size_t>(columns.value_or(SIZE_MAX), 3) - 1);
  const std::string shown = display_width(line) <= width ? line : clipped(line, width - 1) + "…";
  print_status(columns ? "\r" + shown + "\x1b[K" : shown + "\n");
}

}  // namespace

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
  if (now - shown_at_ < seconds_between_lines()) return;
  shown_at_ = now;
  // The estimates are scaled by how they have held so far, little at first.
  const double pace = (advanced_at_ + 5) / (work_done_ + 5);
  const double left = std::min(advanced_at_ + pace * (work_ - work_done_), deadline_seconds_) - now;
  print_bar(work_done_ / work_, fmt::format("{}/{} cases, about {:.0f} s left  {}", cases_done, cases_,
                                            std::max(left, 1.0), activity));
}

void StageProgress::show(double share, std::string_view activity) {
  const double now = watch_.seconds();
  if (std::exchange(share_, share) > share || share == 0) stage_began_at_ = now;
  if (now - shown_at_ < 0.1 || now - shown_at_ < seconds_between_lines()) return;
  shown_at_ = now;
  on_screen_ = stderr_columns().has_value();
  std::optional<double> left;
  if (share > 0) left = (now - stage_began_at_) * (1 - share) / share;
  if (budget_seconds_) left = std::min(left.value_or(1e18), *budget_seconds_ - now);
  print_bar(std::max(share, now / budget_seconds_.value_or(1e18)),
            fmt::format("{:.0f} s{}: {}", now, left && *left >= 1 ? fmt::format(", {:.0f} left", *left) : "",
                        activity));
}

void StageProgress::clear() {
  if (std::exchange(on_screen_, false)) print_status("\r\x1b[K");
}

}  // namespace clsweep
