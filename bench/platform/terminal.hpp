// Results go to stdout, everything else to stderr.
#pragma once

#include <optional>
#include <string_view>

namespace clsweep {

// Throws if stdout cannot take it, unless its reader has simply left.
void print_result(std::string_view text);
void print_note(std::string_view line);

// As print_note, without ending the line.
void print_status(std::string_view text);

bool stdout_wants_colour();

// Nothing if stderr is not a terminal that can redraw a line.
std::optional<size_t> stderr_columns();

}  // namespace clsweep
