// Arithmetic and conditions as C and Python programmers type them. They are parsed here, and never executed.
// Whatever cannot be parsed or worked out is a UsageError.
#pragma once

#include <map>
#include <set>

#include "search/space.hpp"
#include "user_kernel/tokens.hpp"

namespace clsweep {

// An expression that is ready to be worked out at any point of a space.
struct Term {
  std::function<Value(const Point&)> at;
  std::set<size_t> axes;  // that it reads
  size_t steps = 1;

  static Term constant(const Value& value);
};

// A word that a macro may have as its value stands in single quotes, and is found with or without them.
using Terms = std::map<std::string, Term>;

// With `in_floats` every step is worked out in floats. Without it whole numbers divide as in C.
Term parse_term(std::string_view expression, const Terms& names, bool in_floats = false);
// It does not hold where it would divide by zero.
Condition parse_condition(std::string_view expression, const Terms& names);

using Variables = std::map<std::string, Number>;

// In floats if the type is one.
Number evaluate_as(Type type, std::string_view expression, const Variables& variables);
// The value must be a whole number.
int64_t evaluate(std::string_view expression, const Variables& variables);

// The parts of "a,min(b,c)" or "[a,min(b,c)]".
std::vector<std::string> split_expressions(std::string_view list);

}  // namespace clsweep
