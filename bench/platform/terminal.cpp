#include "platform/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cstring>
#include <cwchar>

#include "model/text.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/wrapping.hpp"

namespace clsweep {
namespace {

bool is_terminal(int descriptor) {
  const char* term = std::getenv("TERM");
  return isatty(descriptor) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

std::optional<size_t> window_columns(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

std::optional<size_t> columns_variable() {
  const char* text = std::getenv("COLUMNS");
  const std::optional<uint64_t> columns = to_unsigned(trim(text != nullptr ? text : ""));
  return columns > 0U ? columns : std::nullopt;
}

}  // namespace

void print_result(std::string_view text) {
  // EIO after a signal: the terminal has closed.
  if (!write_all(STDOUT_FILENO, text) && errno != EPIPE && (errno != EIO || interrupt_signal() == 0)) {
    throw std::runtime_error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void print_note(std::string_view line) { print_status(wrap_long_lines(fmt::format("{}\n", line))); }

void print_error(std::string_view message) {
  if (isatty(STDERR_FILENO) != 0 || columns_variable()) return print_note(message);
  print_status(fmt::format("{}\n", message));
}

void print_status(std::string_view text) { write_all(STDERR_FILENO, text); }

bool stdout_wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
}

std::optional<size_t> stderr_columns() {
  if (!is_terminal(STDERR_FILENO)) return std::nullopt;
  return window_columns(STDERR_FILENO).value_or(80);
}

size_t page_width() {
  constexpr size_t narrowest = 80;
  size_t width = 100;
  // What goes through a pipe, as to less or tee, mostly ends on the terminal that stderr has.
  for (const auto columns :
       {columns_variable(), window_columns(STDOUT_FILENO), window_columns(STDERR_FILENO)})
    width = std::min(width, columns.value_or(width));
  return std::max(width, narrowest);
}

size_t character_width(char32_t code) {
  constexpr char32_t first_combining_mark = 0x300;
  if (code < first_combining_mark) return 1;
  // The output is UTF-8 whatever the user's locale is.
  static auto* const unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const before = uselocale(unicode);
  const int width = wcwidth(static_cast<wchar_t>(code));
  uselocale(before);
  return width < 0 ? 2 : static_cast<size_t>(width);
}

}  // namespace clsweep
