// What the operators and functions of an expression do.
#pragma once

#include "user_kernel/tokens.hpp"

namespace clsweep {

constexpr const char* divides_by_zero = "divides by zero";

using Operation = Value (*)(const Value&, const Value&);

// For a sign such as "<<", or a function's name. One that takes a single operand ignores the second. Null if
// there is none.
Operation operation_of(std::string_view sign, bool in_floats);

// Passes on an operand's trouble, and keeps words out of arithmetic and whole numbers exact.
Value carry_out(Operation operation, const Value& a, const Value& b, bool in_floats, bool takes_words);

}  // namespace clsweep
