#include "platform/parent.hpp"

#include <array>
#include <cstdio>

#include "model/extent.hpp"
#include "platform/descriptors.hpp"

namespace clsweep {

// The parent sends a line only when the one before has been answered.
std::optional<std::string> parent::next_line() {
  std::string line;
  std::array<char, 16 * KiB> piece{};
  while (!line.ends_with('\n')) {
    const int got = read_some(channel_in_child, std::as_writable_bytes(std::span(piece)));
    if (got <= 0) return std::nullopt;
    line.append(piece.data(), static_cast<size_t>(got));
  }
  return line;
}

void parent::send(std::string_view line) {
  std::fflush(nullptr);  // what the driver has printed
  if (write_all(channel_in_child, line) < 0) leave();
}

}  // namespace clsweep
