#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clsweep {

std::string lower(std::string_view text);
std::string trim(std::string_view text);

void replace_all(std::string& text, std::string_view from, std::string_view to);

// A file's bytes as UTF-8, where a byte-order mark says that they are UTF-16. Nothing if they are not valid
// as that.
std::optional<std::string> as_utf8(std::string bytes);

// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator = ',');

// The whole text as a number, whatever the locale.
std::optional<uint64_t> to_unsigned(std::string_view text, int base = 10);
std::optional<double> to_double(std::string_view text);

// Valid UTF-8 without control characters, whatever a driver or a user supplied.
std::string printable(std::string_view text, bool keep_newlines = false);

// Cuts absolute paths down to their last part: driver logs name home folders, and results get published.
std::string without_paths(std::string_view text);

std::string shell_quote(std::string_view word);
std::string bytes_text(uint64_t bytes);
std::string seconds_text(double seconds);

// `value` to `digits` significant digits, never with an exponent.
std::string significant(double value, int digits);

}  // namespace clsweep
