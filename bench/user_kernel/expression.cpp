#include "user_kernel/expression.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "user_kernel/operations.hpp"

namespace clsweep {
namespace {

constexpr size_t most_words = 500;

UsageError refusal_of(std::string_view expression, std::string_view why, const Terms& names) {
  std::string known;
  for (const auto& name : names) known += ", " + name.first;
  return UsageError{
      fmt::format("the expression '{}' {}; use numbers, + - * / // % ^ << >> ( ), == != < <= > >=, and, or, "
                  "not, min, max{}",
                  expression, why, known)};
}

// Of the operands, which may repeat: a chain of comparisons works its inner ones out twice.
Term made_of(std::initializer_list<const Term*> operands) {
  Term whole;
  for (const Term* operand : operands) {
    whole.axes.insert(operand->axes.begin(), operand->axes.end());
    whole.steps += operand->steps;
  }
  if (whole.steps > 10 * most_words)
    throw UsageError("an expression nests too many comparisons; split it up");
  return whole;
}

// Only the side that is chosen is worked out, so that a test can guard a division.
Term chosen_by(Term test, Term yes, Term no) {
  Term term = made_of({&test, &yes, &no});
  term.at = [test = std::move(test.at), yes = std::move(yes.at), no = std::move(no.at)](const Point& point) {
    const Value value = test(point);
    return value.trouble != nullptr ? value : value.number != 0 || value.is_word ? yes(point) : no(point);
  };
  return term;
}

Term truth_of(Term term) {
  return chosen_by(std::move(term), Term::constant({1, true}), Term::constant({0, true}));
}
Term both_of(Term a, Term b) { return chosen_by(std::move(a), std::move(b), Term::constant({0, true})); }
Term either_of(Term a, Term b) { return chosen_by(std::move(a), Term::constant({1, true}), std::move(b)); }

// Operators bind as in Python, and ! as in C.
class Parser {
 public:
  Parser(std::string_view text, const Terms& names, bool in_floats)
      : text_(text), names_(names), in_floats_(in_floats), tokens_(tokens_of(text)) {}

  Term all() {
    if (tokens_.size() > most_words) refuse(fmt::format("is longer than {} words", most_words));
    Term term = choice();
    if (next_ < tokens_.size()) refuse(fmt::format("has an unexpected '{}'", tokens_[next_]));
    return term;
  }

 private:
  using Signs = std::initializer_list<std::string_view>;

  [[noreturn]] void refuse(std::string_view why) const { throw refusal_of(text_, why, names_); }

  bool take(Signs signs) {
    const bool found = next_ < tokens_.size() && contains(signs, tokens_[next_]);
    if (found) ++next_;
    return found;
  }

  void require(std::string_view sign) {
    if (!take({sign})) refuse(fmt::format("lacks a '{}'", sign));
  }

  [[nodiscard]] Term applied(std::string_view sign, Term a, Term b = Term::constant({})) const {
    Term term = made_of({&a, &b});
    term.at = [operation = operation_of(sign, in_floats_), a = std::move(a.at), b = std::move(b.at),
               in_floats = in_floats_, takes_words = sign == "==" || sign == "!="](const Point& point) {
      return carry_out(operation, a(point), b(point), in_floats, takes_words);
    };
    return term;
  }

  Term choice() {
    Term first = either();
    const bool as_in_c = take({"?"});
    if (!as_in_c && !take({"if"})) return first;
    Term second = as_in_c ? choice() : either();
    require(as_in_c ? ":" : "else");
    if (!as_in_c) std::swap(first, second);
    return chosen_by(std::move(first), std::move(second), choice());
  }

  Term either() {
    Term term = both();
    while (take({"||", "or"})) term = either_of(std::move(term), truth_of(both()));
    return term;
  }

  Term both() {
    Term term = negation();
    while (take({"&&", "and"})) term = both_of(std::move(term), truth_of(negation()));
    return term;
  }

  Term negation() { return take({"not"}) ? applied("!", negation()) : comparison(); }

  // a < b < c means a < b and b < c.
  Term comparison() {
    Term left = binary(0);
    if (take({"in"})) return among(left);
    if (take({"not"})) return require("in"), applied("!", among(left));
    std::optional<Term> chain;
    while (take({"<", "<=", ">", ">=", "==", "!="})) {
      const std::string& sign = tokens_[next_ - 1];
      Term right = binary(0);
      Term link = applied(sign, std::move(left), right);
      chain = chain ? both_of(std::move(*chain), std::move(link)) : std::move(link);
      left = std::move(right);
    }
    return chain ? std::move(*chain) : left;
  }

  Term among(const Term& wanted) {
    const bool square = take({"["});
    if (!square) require("(");
    Term found = Term::constant({0, true});
    for (Term& item : items(square ? "]" : ")"))
      found = either_of(std::move(found), applied("==", wanted, std::move(item)));
    return found;
  }

  std::vector<Term> items(std::string_view closing) {
    std::vector<Term> terms = {choice()};
    while (take({","})) terms.push_back(choice());
    require(closing);
    return terms;
  }

  Term binary(size_t level) {
    const auto take_sign = [&] {
      return level == 0   ? take({"|"})
             : level == 1 ? take({"&"})
             : level == 2 ? take({"<<", ">>"})
             : level == 3 ? take({"+", "-"})
                          : take({"*", "/", "//", "%"});
    };
    const auto operand = [&] { return level < 4 ? binary(level + 1) : factor(); };
    Term term = operand();
    while (take_sign()) {
      const std::string& sign = tokens_[next_ - 1];
      term = applied(sign, std::move(term), operand());
    }
    return term;
  }

  Term factor() {
    if (take({"+"})) return factor();
    if (take({"-"})) return applied("negate", factor());
    if (take({"!"})) return applied("!", factor());
    if (const auto type = bracketed_type())
      return applied(is_float(type->scalar) ? "(float)" : "(int)", factor());
    Term base = atom();
    return take({"^", "**"}) ? applied("^", std::move(base), factor()) : base;
  }

  // "(float)"
  std::optional<VectorType> bracketed_type() {
    if (next_ + 2 >= tokens_.size() || tokens_[next_] != "(" || tokens_[next_ + 2] != ")")
      return std::nullopt;
    const auto type = vector_type(tokens_[next_ + 1]);
    if (type) next_ += 3;
    return type;
  }

  Term call(const std::string& function) {
    const bool rounds = function == "ceil" || function == "floor";
    // Rounding a quotient that C has cut already would be no use.
    const bool was_in_floats = std::exchange(in_floats_, in_floats_ || rounds);
    std::vector<Term> operands = items(")");
    in_floats_ = was_in_floats;
    const bool takes_one = rounds || function == "abs";
    if (takes_one != (operands.size() == 1))
      refuse(fmt::format("must give {} {}", function, takes_one ? "one value" : "two values or more"));
    Term term = takes_one ? applied(function, operands[0]) : operands[0];
    for (Term& other : std::span(operands).subspan(1))
      term = applied(function, std::move(term), std::move(other));
    return term;
  }

  Term atom() {
    if (take({"("})) {
      Term term = choice();
      require(")");
      return term;
    }
    if (next_ == tokens_.size()) refuse("ends too soon");
    std::string word = tokens_[next_++];
    std::replace(word.begin(), word.end(), '"', '\'');
    for (const std::string& name : {word, "'" + word + "'"}) {
      if (const auto known = names_.find(name); known != names_.end()) return known->second;
    }
    if (contains(std::array{"min", "max", "abs", "ceil", "floor"}, word) && take({"("})) return call(word);
    if (const auto type = word == "sizeof" ? bracketed_type() : std::nullopt)
      return Term::constant({static_cast<Number>(type->bytes()), true});
    const auto literal = literal_of(word);
    const auto value = literal ? literal : constant_of(word);
    if (!value) refuse(fmt::format("has an unknown '{}'", word));
    if (in_floats_ && word.ends_with('m'))
      refuse(fmt::format("has '{}', whose m may be a thousandth or 2^20", word));
    return Term::constant(*value);
  }

  std::string_view text_;
  const Terms& names_;
  bool in_floats_;
  std::vector<std::string> tokens_;
  size_t next_ = 0;
};

Terms terms_of(const Variables& variables) {
  Terms names;
  for (const auto& [name, number] : variables)
    names[name] = Term::constant({number, number == std::floor(number)});
  return names;
}

}  // namespace

Term Term::constant(const Value& value) {
  return {[value](const Point& /*point*/) { return value; }};
}

Term parse_term(std::string_view expression, const Terms& names, bool in_floats) {
  return Parser(expression, names, in_floats).all();
}

Condition parse_condition(std::string_view expression, const Terms& names) {
  Term term = parse_term(expression, names);
  return {{term.axes.begin(), term.axes.end()},
          [at = std::move(term.at), text = std::string(expression)](const Point& point) {
            const Value value = at(point);
            if (value.trouble == nullptr) return value.number != 0 || value.is_word;
            if (std::string_view(value.trouble) == divides_by_zero) return false;
            throw refusal_of(text, value.trouble, {});
          }};
}

Number evaluate_as(Type type, std::string_view expression, const Variables& variables) {
  const Terms names = terms_of(variables);
  const Value value = parse_term(expression, names, is_float(type)).at({});
  if (value.trouble != nullptr) throw refusal_of(expression, value.trouble, names);
  return value.number;
}

int64_t evaluate(std::string_view expression, const Variables& variables) {
  const Number value = evaluate_as(Type::i64, expression, variables);
  if (fits(Type::i64, value)) return static_cast<int64_t>(value);
  throw refusal_of(expression, value == std::floor(value) ? "is too large" : "is not a whole number",
                   terms_of(variables));
}

std::vector<std::string> split_expressions(std::string_view list) {
  std::string text = trim(list);
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text) {
    depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
    c == ',' && depth == 0 ? void(parts.emplace_back()) : parts.back().push_back(c);
  }
  for (std::string& part : parts) part = trim(part);
  return parts;
}

}  // namespace clsweep
