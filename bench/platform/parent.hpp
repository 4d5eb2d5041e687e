// A worker's end of the channel to the process that started it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clsweep {

constexpr int channel_in_child = 3;

namespace parent {

// Makes this process end with its parent, leave the signals that end a run to it, and crash without a core
// dump.
void attach();

// Nothing if there is no parent, or it has gone.
std::optional<std::string> next_line();
void send(std::string_view line);

// Ends this process without unwinding: a driver that has just failed may crash or hang as it shuts down.
[[noreturn]] void leave();

}  // namespace parent

}  // namespace clsweep
