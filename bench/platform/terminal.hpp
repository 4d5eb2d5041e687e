// Results go to stdout, everything else to stderr.
#pragma once

#include <optional>
#include <string_view>

namespace clsweep {

// Throws if stdout cannot take it, unless its reader has simply left.
void print_result(std::string_view text);

// Wrapped to the page's width.
void print_note(std::string_view line);

// The same, unless neither a terminal nor COLUMNS gives stderr a width: programs read an error as one line.
void print_error(std::string_view message);

// To stderr, as it is.
void print_status(std::string_view text);

bool stdout_wants_colour();

// Nothing if stderr is not a terminal that can redraw a line.
std::optional<size_t> stderr_columns();

// The widest line to print: 100 columns, or down to 80 if COLUMNS or the terminal has fewer.
size_t page_width();

// The columns that a terminal gives a character: 0, 1 or 2.
size_t character_width(char32_t code);

}  // namespace clsweep
