#include "user_kernel/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <numbers>
#include <vector>

#include "model/errors.hpp"
#include "model/quantities.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

struct Value {
  Number number = 0;
  bool whole = false;  // in C it would be an integer
};

bool starts_number(std::string_view text) {
  return !text.empty() && (std::isdigit(static_cast<unsigned char>(text[0])) != 0 || text[0] == '.');
}

size_t token_length(std::string_view text) {
  if (contains(std::array{"**", "//", "<<", ">>"}, text.substr(0, 2))) return 2;
  const bool is_number = starts_number(text);
  const char exponent = lower(text.substr(0, 2)) == "0x" ? 'p' : 'e';
  size_t length = 0;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool is_sign = (c == '+' || c == '-') && length > 0 &&
                         std::tolower(static_cast<unsigned char>(text[length - 1])) == exponent;
    const bool in_number = is_number && (c == '.' || c == '\'' || is_sign);
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '_' && !in_number) break;
  }
  return std::max<size_t>(length, 1);
}

std::vector<std::string> tokens_of(std::string_view expression) {
  std::string plain(expression);
  replace_all(plain, "\u00D7", "*");
  plain = plain_signs(plain);
  std::vector<std::string> tokens;
  for (std::string_view text = plain; !text.empty();) {
    const size_t length = token_length(text);
    if (text[0] != ' ') tokens.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

std::optional<Value> literal_of(const std::string& token) {
  if (!starts_number(token)) return std::nullopt;
  std::string text = lower(ungrouped(token));
  const bool hex = text.starts_with("0x");
  if (hex) text.erase(0, 2);
  if (const size_t power = std::string_view("kmg").find(text.empty() ? ' ' : text.back());
      !hex && power < 3) {
    const auto count = to_double(text.substr(0, text.size() - 1));
    if (!count) return std::nullopt;
    const Number number = std::ldexp(Number{*count}, 10 * static_cast<int>(power + 1));
    return Value{number, number == std::floor(number)};
  }
  const std::string digits = text.substr(0, text.find_last_not_of("ul") + 1);
  if (const auto whole = to_unsigned(digits, hex ? 16 : 10)) return Value{static_cast<Number>(*whole), true};
  if (text.ends_with('f') || text.ends_with('h') || text.ends_with('l')) text.pop_back();
  double real = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] =
      std::from_chars(text.data(), end, real, hex ? std::chars_format::hex : std::chars_format::general);
  return error == std::errc{} && stop == end ? std::optional(Value{real}) : std::nullopt;
}

std::optional<Value> constant_of(const std::string& name) {
  static const std::map<std::string, Value> constants = {{"true", {1, true}},
                                                         {"false", {0, true}},
                                                         {"pi", {std::numbers::pi}},
                                                         {"m_pi", {std::numbers::pi}},
                                                         {"m_pi_f", {std::numbers::pi}},
                                                         {"inf", {INFINITY}},
                                                         {"infinity", {INFINITY}},
                                                         {"nan", {NAN}},
                                                         {"flt_max", {FLT_MAX}},
                                                         {"flt_epsilon", {FLT_EPSILON}},
                                                         {"int_max", {INT32_MAX, true}},
                                                         {"uint_max", {UINT32_MAX, true}}};
  const auto found = constants.find(lower(name));
  return found == constants.end() ? std::nullopt : std::optional(found->second);
}

class Parser {
 public:
  Parser(std::string_view text, const Variables& variables, bool in_floats)
      : text_(text), variables_(variables), in_floats_(in_floats), tokens_(tokens_of(text)) {}

  Number all() {
    if (tokens_.size() > 200) refuse("is longer than 200 words");
    const Value value = shift();
    if (next_ < tokens_.size()) refuse(fmt::format("has an unexpected '{}'", tokens_[next_]));
    return value.number;
  }

  [[noreturn]] void refuse(std::string_view why) const {
    std::string names;
    for (const auto& variable : variables_) names += ", " + variable.first;
    throw UsageError(
        fmt::format("the expression '{}' {}; use numbers, + - * / // % ^ << >> ( ){}", text_, why, names));
  }

 private:
  bool take(std::string_view token) {
    const bool found = next_ < tokens_.size() && tokens_[next_] == token;
    if (found) ++next_;
    return found;
  }

  // Whole numbers must stay exact.
  [[nodiscard]] Value result(Number number, const Value& a, const Value& b) const {
    const bool whole = a.whole && b.whole && number == std::floor(number);
    const bool finite = std::isfinite(a.number) && std::isfinite(b.number);
    if (finite && !(std::abs(number) < (whole && !in_floats_ ? 0x1p64 : DBL_MAX)))
      refuse(std::isnan(number) ? "has no value" : "is too large");
    return {number, whole};
  }

  Value shift() {
    Value value = sum();
    for (bool left = false; (left = take("<<")) || take(">>");) {
      const Value places = sum();
      if (!value.whole || !places.whole || places.number < 0) refuse("shifts what is not a whole number");
      value =
          result(std::floor(value.number * std::exp2(left ? places.number : -places.number)), value, places);
    }
    return value;
  }

  Value sum() {
    Value value = product();
    for (bool plus = false; (plus = take("+")) || take("-");) {
      const Value term = product();
      value = result(plus ? value.number + term.number : value.number - term.number, value, term);
    }
    return value;
  }

  Value product() {
    Value value = factor();
    while (take("*") || take("/") || take("//") || take("%")) {
      const std::string& operation = tokens_[next_ - 1];
      const Value other = factor();
      if (operation != "*" && other.number == 0) refuse("divides by zero");
      const Number rest = operation == "*" ? 0 : std::fmod(value.number, other.number);
      const bool truncates = operation == "//" || (value.whole && other.whole && !in_floats_);
      value = result(operation == "*"   ? value.number * other.number
                     : operation == "%" ? rest
                     : truncates        ? std::round((value.number - rest) / other.number)
                                        : value.number / other.number,
                     value, other);
    }
    return value;
  }

  Value factor() {
    if (take("+")) return factor();
    if (take("-")) {
      const Value value = factor();
      return {-value.number, value.whole};
    }
    if (const auto type = bracketed_type()) {
      const Number number = factor().number;
      return is_float(type->scalar) ? Value{number} : Value{std::trunc(number), true};
    }
    const Value base = atom();
    if (!take("^") && !take("**")) return base;
    const Value exponent = factor();
    return result(std::pow(base.number, exponent.number), base, exponent);
  }

  // "(float)"
  std::optional<VectorType> bracketed_type() {
    if (next_ + 2 >= tokens_.size() || tokens_[next_] != "(" || tokens_[next_ + 2] != ")")
      return std::nullopt;
    const auto type = vector_type(tokens_[next_ + 1]);
    if (type) next_ += 3;
    return type;
  }

  Value atom() {
    if (take("(")) {
      const Value value = shift();
      if (!take(")")) refuse("lacks a ')'");
      return value;
    }
    if (next_ == tokens_.size()) refuse("ends too soon");
    const std::string& word = tokens_[next_++];
    if (const auto known = variables_.find(word); known != variables_.end())
      return {known->second, known->second == std::floor(known->second)};
    if (const auto type = word == "sizeof" ? bracketed_type() : std::nullopt)
      return {static_cast<Number>(type->bytes()), true};
    const auto value = starts_number(word) ? literal_of(word) : constant_of(word);
    if (!value) refuse(fmt::format("has an unknown '{}'", word));
    if (in_floats_ && word.ends_with('m'))
      refuse(fmt::format("has '{}', whose m may be a thousandth or 2^20", word));
    return *value;
  }

  std::string_view text_;
  const Variables& variables_;
  bool in_floats_;
  std::vector<std::string> tokens_;
  size_t next_ = 0;
};

}  // namespace

Number evaluate_as(Type type, std::string_view expression, const Variables& variables) {
  return Parser(expression, variables, is_float(type)).all();
}

int64_t evaluate(std::string_view expression, const Variables& variables) {
  Parser parser(expression, variables, false);
  const Number value = parser.all();
  if (!fits(Type::i64, value))
    parser.refuse(value == std::floor(value) ? "is too large" : "is not a whole number");
  return static_cast<int64_t>(value);
}

std::optional<Number> literal_value(std::string_view text) {
  const bool negative = text.starts_with('-');
  const auto value = literal_of(std::string(text.substr(negative ? 1 : 0)));
  return value ? std::optional(negative ? -value->number : value->number) : std::nullopt;
}

bool mentions(std::string_view expression, std::string_view prefix) {
  const auto tokens = tokens_of(expression);
  return std::any_of(tokens.begin(), tokens.end(),
                     [&](std::string_view token) { return token.starts_with(prefix); });
}

bool has_octal(std::string_view expression) {
  const auto tokens = tokens_of(expression);
  return std::any_of(tokens.begin(), tokens.end(), [](std::string_view token) {
    return token.starts_with('0') && to_unsigned(token, 8) && to_unsigned(token, 8) != to_unsigned(token);
  });
}

}  // namespace clsweep
