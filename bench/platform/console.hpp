// What each system does in its own way for platform/terminal.cpp. A descriptor here is 1 or 2.
#pragma once

#include <optional>
#include <string_view>

namespace clsweep::console {

// Whether it is a terminal that acts on escape sequences.
bool takes_escapes(int descriptor);

std::optional<size_t> columns(int descriptor);

// Writes UTF-8, and returns a status as write_all does.
int write(int descriptor, std::string_view text);

}  // namespace clsweep::console
