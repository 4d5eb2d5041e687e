#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace clsweep {

using Variables = std::map<std::string, int64_t>;

// Whole numbers and variables with + - * / % and brackets, as in C. Throws a UsageError.
int64_t evaluate(std::string_view expression, const Variables& variables);

// Whether the expression uses a variable whose name starts with `prefix`.
bool mentions(std::string_view expression, std::string_view prefix);

}  // namespace clsweep
