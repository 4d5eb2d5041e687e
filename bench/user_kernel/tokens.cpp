#include "user_kernel/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <map>
#include <numbers>

#include "model/quantities.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

bool starts_number(std::string_view text) {
  return !text.empty() && (std::isdigit(static_cast<unsigned char>(text[0])) != 0 || text[0] == '.');
}

size_t token_length(std::string_view text) {
  if (contains(std::array{"**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}, text.substr(0, 2)))
    return 2;
  if (text[0] == '\'' || text[0] == '"') return std::min(text.find(text[0], 1), text.size() - 1) + 1;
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

}  // namespace

std::vector<std::string> tokens_of(std::string_view expression) {
  std::string plain(expression);
  for (const auto& [sign, twin] :
       {std::pair{"\u00D7", "*"}, {"\u2264", "<="}, {"\u2265", ">="}, {"\u2260", "!="}})
    replace_all(plain, sign, twin);
  plain = plain_signs(plain);
  std::vector<std::string> tokens;
  for (std::string_view text = plain; !text.empty();) {
    const size_t length = token_length(text);
    if (std::isspace(static_cast<unsigned char>(text[0])) == 0) tokens.emplace_back(text.substr(0, length));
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

std::optional<Number> literal_value(std::string_view text) {
  const bool negative = text.starts_with('-');
  const auto value = literal_of(std::string(text.substr(negative ? 1 : 0)));
  return value ? std::optional(negative ? -value->number : value->number) : std::nullopt;
}

bool has_octal(std::string_view expression) {
  const auto tokens = tokens_of(expression);
  return std::any_of(tokens.begin(), tokens.end(), [](std::string_view token) {
    return token.starts_with('0') && to_unsigned(token, 8) && to_unsigned(token, 8) != to_unsigned(token);
  });
}

}  // namespace clsweep
