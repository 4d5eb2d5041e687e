#pragma once

#include <functional>
#include <string>

namespace clsweep {

// Whether a text holds a match of a POSIX extended regular expression. Empty if `expression` is not one.
std::function<bool(const std::string&)> matcher_of(const std::string& expression);

}  // namespace clsweep
