#include "platform/terminal.hpp"

#include <fmt/format.h>
#include <uv.h>

#include <algorithm>

#include "model/text.hpp"
#include "platform/console.hpp"
#include "platform/descriptors.hpp"
#include "platform/process.hpp"
#include "platform/wrapping.hpp"

namespace clsweep {
namespace {

constexpr int standard_output = 1;
constexpr int standard_error = 2;

bool is_terminal(int descriptor) {
  const char* term = std::getenv("TERM");
  return console::takes_escapes(descriptor) && (term == nullptr || std::string_view(term) != "dumb");
}

std::optional<size_t> columns_variable() {
  const char* text = std::getenv("COLUMNS");
  const std::optional<uint64_t> columns = to_unsigned(trim(text != nullptr ? text : ""));
  return columns > 0U ? columns : std::nullopt;
}

}  // namespace

void print_result(std::string_view text) {
  const int status = console::write(standard_output, text);
  // EIO after a signal: the terminal has closed.
  if (status < 0 && status != UV_EPIPE && (status != UV_EIO || interrupt_signal() == 0))
    throw std::runtime_error("cannot write to standard output: " + error_text(status));
}

void print_note(std::string_view line) { print_status(wrap_long_lines(fmt::format("{}\n", line))); }

void print_error(std::string_view message) {
  if (uv_guess_handle(standard_error) == UV_TTY || columns_variable()) return print_note(message);
  print_status(fmt::format("{}\n", message));
}

void print_status(std::string_view text) { console::write(standard_error, text); }

bool stdout_wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal(standard_output) && (no_colour == nullptr || *no_colour == '\0');
}

std::optional<size_t> stderr_columns() {
  if (!is_terminal(standard_error)) return std::nullopt;
  return console::columns(standard_error).value_or(80);
}

size_t page_width() {
  constexpr size_t narrowest = 80;
  size_t width = 100;
  // What goes through a pipe, as to less or tee, mostly ends on the terminal that stderr has.
  for (const auto columns :
       {columns_variable(), console::columns(standard_output), console::columns(standard_error)})
    width = std::min(width, columns.value_or(width));
  return std::max(width, narrowest);
}

}  // namespace clsweep
