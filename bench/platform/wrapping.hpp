// Text that fits the terminal's width. It may hold any bytes.
#pragma once

#include <string>
#include <vector>

#include "platform/terminal.hpp"

namespace clsweep {

size_t display_width(std::string_view text);

// As much of its start as fits, and at least one character.
std::string clipped(std::string_view text, size_t width);

// The words on lines of `width` columns, those after the first indented by `hanging`. What is in quotes stays
// together, and only what is longer than a whole line is broken.
std::vector<std::string> wrapped(std::string_view words, size_t width, size_t hanging = 0);

// The same as text, with a line's end after each.
std::string paragraph(std::string_view words, size_t indent = 0, size_t hanging = 0,
                      size_t width = page_width());

// Leaves the lines that fit as they are. The others go on two columns further in.
std::string wrap_long_lines(std::string_view text, size_t width = page_width());

// A sentence that ends in a path, which gets a line of its own rather than a break at one of its spaces.
std::string ending_in_path(std::string_view words, std::string_view path, size_t width = page_width());

// A command whose words are quoted as by shell_quote, indented and continued so that it can be pasted.
std::string command_block(std::string_view command, size_t width = page_width());

// A command's help, in which an option's text stays in its column and an example can still be pasted.
std::string wrapped_help(std::string_view help, size_t width = page_width());

}  // namespace clsweep
