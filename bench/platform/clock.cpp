#include <fmt/chrono.h>

#include <array>
#include <ctime>

#include "platform/machine.hpp"

namespace clsweep::machine {

std::string utc_text(const char* format) {
  const std::tm utc = fmt::gmtime(std::time(nullptr));
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &utc)};
}

}  // namespace clsweep::machine
