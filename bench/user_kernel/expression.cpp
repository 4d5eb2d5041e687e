#include "user_kernel/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const size_t length =
        std::max<size_t>(std::find_if_not(text.begin(), text.end(), in_word) - text.begin(), 1);
    if (text[0] != ' ') tokens.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

class Parser {
 public:
  Parser(std::string_view text, const Variables& variables)
      : text_(text), variables_(variables), tokens_(tokens_of(text)) {}

  int64_t whole() {
    if (tokens_.size() > 200) refuse("is longer than 200 words");
    const int64_t value = sum();
    if (next_ < tokens_.size()) refuse(fmt::format("has an unexpected '{}'", tokens_[next_]));
    return value;
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    std::string names;
    for (const auto& variable : variables_) names += ", " + variable.first;
    throw UsageError(
        fmt::format("the expression '{}' {}; use whole numbers, + - * / % ( ){}", text_, why, names));
  }

  bool take(std::string_view token) {
    const bool found = next_ < tokens_.size() && tokens_[next_] == token;
    if (found) ++next_;
    return found;
  }

  int64_t sum() {
    int64_t value = product();
    for (bool plus = false; (plus = take("+")) || take("-");) {
      const int64_t term = product();
      if (plus ? __builtin_add_overflow(value, term, &value) : __builtin_sub_overflow(value, term, &value)) {
        refuse("is too large");
      }
    }
    return value;
  }

  int64_t product() {
    int64_t value = factor();
    while (take("*") || take("/") || take("%")) {
      const char operation = tokens_[next_ - 1][0];
      const int64_t other = factor();
      if (operation == '*') {
        if (__builtin_mul_overflow(value, other, &value)) refuse("is too large");
      } else {
        if (other == 0) refuse("divides by zero");
        if (value == INT64_MIN) refuse("is too large");
        value = operation == '/' ? value / other : value % other;
      }
    }
    return value;
  }

  int64_t factor() {
    if (take("-")) {
      const int64_t value = factor();
      if (value == INT64_MIN) refuse("is too large");
      return -value;
    }
    if (take("(")) {
      const int64_t value = sum();
      if (!take(")")) refuse("lacks a ')'");
      return value;
    }
    if (next_ == tokens_.size()) refuse("ends too soon");
    const std::string word(tokens_[next_++]);
    if (variables_.contains(word)) return variables_.at(word);
    const auto number = to_unsigned(word);
    if (!number || *number > INT64_MAX) refuse(fmt::format("has an unknown '{}'", word));
    return static_cast<int64_t>(*number);
  }

  std::string_view text_;
  const Variables& variables_;
  std::vector<std::string_view> tokens_;
  size_t next_ = 0;
};

}  // namespace

int64_t evaluate(std::string_view expression, const Variables& variables) {
  return Parser(expression, variables).whole();
}

bool mentions(std::string_view expression, std::string_view prefix) {
  const auto tokens = tokens_of(expression);
  return std::any_of(tokens.begin(), tokens.end(),
                     [&](std::string_view token) { return token.starts_with(prefix); });
}

}  // namespace clsweep
