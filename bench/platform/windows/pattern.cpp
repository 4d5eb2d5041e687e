#include "platform/pattern.hpp"

#include <regex>

namespace clsweep {

std::function<bool(const std::string&)> matcher_of(const std::string& expression) {
  try {
    return [pattern = std::regex(expression, std::regex::extended | std::regex::nosubs)](
               const std::string& text) { return std::regex_search(text, pattern); };
  } catch (const std::regex_error&) {
    return {};
  }
}

}  // namespace clsweep
