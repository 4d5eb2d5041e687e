// The words of an expression, and numbers as a C programmer types them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/types.hpp"

namespace clsweep {

struct Value {
  Number number = 0;
  bool whole = false;             // in C it would be an integer
  bool is_word = false;           // a macro's value such as `float`; the number only tells it from others
  const char* trouble = nullptr;  // why there is no value; completes "the expression ..."
};

std::vector<std::string> tokens_of(std::string_view expression);
std::optional<Value> literal_of(const std::string& token);
// Such as pi or INT_MAX.
std::optional<Value> constant_of(const std::string& name);

// Of one number, such as -2, 0x10, 2.0F, 1024u or 1M. Nothing for any other text.
std::optional<Number> literal_value(std::string_view text);
// Whether it has a number such as 010, which is ten here and eight in C.
bool has_octal(std::string_view expression);

}  // namespace clsweep
