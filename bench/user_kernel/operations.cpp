#include "user_kernel/operations.hpp"

#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <map>

namespace clsweep {
namespace {

using Operand = const Value&;

Value truth(bool holds) { return {holds ? Number{1} : 0, true}; }

// Casts and the integer unit are many times faster than floor and fmod on a long double.
bool is_small_whole(Operand value) { return value.whole && std::abs(value.number) < 0x1p53; }
int64_t small_whole(Operand value) { return static_cast<int64_t>(static_cast<double>(value.number)); }

Value remainder_of(Operand a, Operand b) {
  if (b.number == 0) return {.trouble = divides_by_zero};
  if (is_small_whole(a) && is_small_whole(b))
    return {static_cast<Number>(small_whole(a) % small_whole(b)), true};
  return {std::fmod(a.number, b.number), a.whole && b.whole};
}

Value whole_quotient(Operand a, Operand b) {
  if (b.number == 0) return {.trouble = divides_by_zero};
  if (is_small_whole(a) && is_small_whole(b))
    return {static_cast<Number>(std::div(small_whole(a), small_whole(b)).quot), true};
  return {std::round((a.number - std::fmod(a.number, b.number)) / b.number), a.whole && b.whole};
}

Value whole_if_it_is(Number number, Operand a, Operand b) {
  return {number, a.whole && b.whole && number == std::floor(number)};
}

Value exact_quotient(Operand a, Operand b) {
  return b.number == 0 ? Value{.trouble = divides_by_zero} : whole_if_it_is(a.number / b.number, a, b);
}

Value shifted(Operand a, Operand places, int direction) {
  if (!a.whole || !places.whole || places.number < 0) return {.trouble = "shifts what is not a whole number"};
  return {std::floor(a.number * std::exp2(direction * places.number)), true};
}

template <class Bitwise>
Value bits_of(Operand a, Operand b) {
  if (!is_small_whole(a) || !is_small_whole(b))
    return {.trouble = "takes the bits of what is not a whole number below 2^53"};
  return {static_cast<Number>(Bitwise()(small_whole(a), small_whole(b))), true};
}

}  // namespace

Operation operation_of(std::string_view sign, bool in_floats) {
  static const std::map<std::string_view, Operation> operations = {
      {"+",
       [](Operand a, Operand b) {
         return Value{a.number + b.number, a.whole && b.whole};
       }},
      {"-",
       [](Operand a, Operand b) {
         return Value{a.number - b.number, a.whole && b.whole};
       }},
      {"*",
       [](Operand a, Operand b) {
         return Value{a.number * b.number, a.whole && b.whole};
       }},
      {"/",
       [](Operand a, Operand b) { return a.whole && b.whole ? whole_quotient(a, b) : exact_quotient(a, b); }},
      {"//", whole_quotient},
      {"%", remainder_of},
      {"^", [](Operand a, Operand b) { return whole_if_it_is(std::pow(a.number, b.number), a, b); }},
      {"<<", [](Operand a, Operand b) { return shifted(a, b, 1); }},
      {">>", [](Operand a, Operand b) { return shifted(a, b, -1); }},
      {"&", bits_of<std::bit_and<>>},
      {"|", bits_of<std::bit_or<>>},
      {"<", [](Operand a, Operand b) { return truth(a.number < b.number); }},
      {"<=", [](Operand a, Operand b) { return truth(a.number <= b.number); }},
      {">", [](Operand a, Operand b) { return truth(a.number > b.number); }},
      {">=", [](Operand a, Operand b) { return truth(a.number >= b.number); }},
      {"==", [](Operand a, Operand b) { return truth(a.is_word == b.is_word && a.number == b.number); }},
      {"!=", [](Operand a, Operand b) { return truth(a.is_word != b.is_word || a.number != b.number); }},
      {"min", [](Operand a, Operand b) { return b.number < a.number ? b : a; }},
      {"max", [](Operand a, Operand b) { return b.number > a.number ? b : a; }},
      {"abs",
       [](Operand a, Operand) {
         return Value{std::abs(a.number), a.whole};
       }},
      {"ceil",
       [](Operand a, Operand) {
         return Value{std::ceil(a.number), true};
       }},
      {"floor",
       [](Operand a, Operand) {
         return Value{std::floor(a.number), true};
       }},
      {"!", [](Operand a, Operand) { return truth(a.number == 0); }},
      {"negate",
       [](Operand a, Operand) {
         return Value{-a.number, a.whole};
       }},
      {"(int)",
       [](Operand a, Operand) {
         return Value{std::trunc(a.number), true};
       }},
      {"(float)", [](Operand a, Operand) { return Value{a.number}; }}};
  if (sign == "/" && in_floats) return exact_quotient;
  const auto found = operations.find(sign == "**" ? "^" : sign);
  return found == operations.end() ? nullptr : found->second;
}

Value carry_out(Operation operation, const Value& a, const Value& b, bool in_floats, bool takes_words) {
  if (a.trouble != nullptr) return a;
  if (b.trouble != nullptr) return b;
  if ((a.is_word || b.is_word) && !takes_words)
    return {.trouble = "reckons with a macro whose value is a word"};
  const Value result = operation(a, b);
  if (std::abs(result.number) < (result.whole && !in_floats ? 0x1p64 : DBL_MAX)) return result;
  if (!std::isfinite(a.number) || !std::isfinite(b.number)) return result;
  return {.trouble = std::isnan(result.number) ? "has no value" : "is too large"};
}

}  // namespace clsweep
