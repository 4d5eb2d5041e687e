#include "cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstring>

#include "model/text.hpp"
#include "platform/files.hpp"

namespace clsweep {
namespace {

bool is_terminal(int descriptor) {
  const char* term = std::getenv("TERM");
  return isatty(descriptor) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print_result(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text) && errno != EPIPE) {
    throw std::runtime_error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void print_note(std::string_view line) { write_all(STDERR_FILENO, fmt::format("{}\n", line)); }

bool stdout_wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
}

Progress::Progress(size_t cases, double work, double deadline_seconds)
    : cases_(cases),
      work_(std::max(work, 1e-9)),
      deadline_seconds_(deadline_seconds),
      on_terminal_(is_terminal(STDERR_FILENO)) {}

Progress::~Progress() {
  if (on_terminal_) write_all(STDERR_FILENO, "\r\x1b[K");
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
  write_all(STDERR_FILENO,
            on_terminal_ ? "\r" + line.substr(0, terminal_width() - 1) + "\x1b[K" : line + "\n");
}

}  // namespace clsweep
