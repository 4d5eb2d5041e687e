// Numbers and arithmetic as a C programmer types them. The functions that evaluate throw a UsageError.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "model/types.hpp"

namespace clsweep {

using Variables = std::map<std::string, Number>;

// For a float type every step is worked out in floats. For an integer type whole numbers divide as in C.
Number evaluate_as(Type type, std::string_view expression, const Variables& variables);

// The value must be a whole number.
int64_t evaluate(std::string_view expression, const Variables& variables);

// Of one number, such as -2, 0x10, 2.0F, 1024u or 1M. Nothing for any other text.
std::optional<Number> literal_value(std::string_view text);

// Whether the expression uses a variable whose name starts with `prefix`.
bool mentions(std::string_view expression, std::string_view prefix);

// Whether it has a number such as 010, which is ten here and eight in C.
bool has_octal(std::string_view expression);

}  // namespace clsweep
