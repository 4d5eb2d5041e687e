#include "platform/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstring>

#include "platform/files.hpp"
#include "platform/process.hpp"

namespace clsweep {
namespace {

bool is_terminal(int descriptor) {
  const char* term = std::getenv("TERM");
  return isatty(descriptor) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

}  // namespace

void print_result(std::string_view text) {
  // EIO after a signal: the terminal has closed.
  if (!write_all(STDOUT_FILENO, text) && errno != EPIPE && (errno != EIO || interrupt_signal() == 0)) {
    throw std::runtime_error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void print_note(std::string_view line) { print_status(fmt::format("{}\n", line)); }

void print_status(std::string_view text) { write_all(STDERR_FILENO, text); }

bool stdout_wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
}

std::optional<size_t> stderr_columns() {
  if (!is_terminal(STDERR_FILENO)) return std::nullopt;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace clsweep
