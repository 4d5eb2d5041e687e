#include "cli/t1_values.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <set>
#include <span>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "user_kernel/expression.hpp"

namespace clsweep {
namespace {

struct PythonToken {
  std::string text;
  bool after_space = false;
  int depth = 0;  // a bracket has that of what is around it
};
using PythonTokens = std::span<const PythonToken>;

size_t python_token_length(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') {
    const size_t end = text.find(text[0], 1);
    if (end == std::string_view::npos) throw UsageError("a quote is not closed");
    return end + 1;
  }
  const auto in_word = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c > 127;
  };
  const auto length = std::find_if_not(text.begin(), text.end(), in_word) - text.begin();
  return text.starts_with("//") ? 2 : std::max<size_t>(length, 1);
}

std::vector<PythonToken> python_tokens(std::string_view text) {
  std::vector<PythonToken> tokens;
  std::string closers;
  for (bool after_space = false; !text.empty();) {
    const std::string word(text.substr(0, python_token_length(text)));
    text.remove_prefix(word.size());
    if (word == ")" || word == "]") {
      if (!closers.ends_with(word)) throw UsageError(fmt::format("a '{}' closes nothing", word));
      closers.pop_back();
    }
    const bool is_space = std::isspace(static_cast<unsigned char>(word[0])) != 0;
    if (!is_space) tokens.push_back({word, after_space, static_cast<int>(closers.size())});
    after_space = is_space;
    if (word == "(" || word == "[") closers += word == "(" ? ')' : ']';
    if (closers.size() > 32) throw UsageError("its brackets nest more than 32 deep");
  }
  if (!closers.empty()) throw UsageError(fmt::format("a '{}' is missing", closers.back()));
  return tokens;
}

// The pieces between the separators that are outside all brackets.
std::vector<PythonTokens> python_pieces(PythonTokens tokens, std::string_view separator) {
  std::vector<PythonTokens> pieces;
  size_t start = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].text != separator || tokens[at].depth != tokens[0].depth) continue;
    pieces.push_back(tokens.subspan(start, at - start));
    start = at + 1;
  }
  if (start < tokens.size() || separator != ",") pieces.push_back(tokens.subspan(start));
  return pieces;
}

// What is between the bracket that `tokens` starts with and the one that closes it.
PythonTokens python_inside(PythonTokens tokens) {
  size_t end = 1;
  while (tokens[end].depth > tokens[0].depth) ++end;
  return tokens.subspan(1, end - 1);
}

std::string python_number_text(Number number) {
  return fits(Type::i64, number) ? fmt::format("{}", static_cast<int64_t>(number))
                                 : fmt::format("{}", static_cast<double>(number));
}

// For a name that is followed by a bracket, where the two together need another spelling.
std::optional<std::string> python_lookup(const std::string& name, PythonTokens inside, const T1Names& names) {
  if (name == "ProblemSize") {
    const auto index = inside.size() == 1 ? to_unsigned(inside[0].text) : std::nullopt;
    if (!index || *index >= names.problem_size.size())
      throw UsageError("it asks for a ProblemSize that the file does not give");
    return names.problem_size[*index];
  }
  if ((name != "max" && name != "min") || inside.size() != 1 || !names.macros.contains(inside[0].text))
    return std::nullopt;
  const T1Names::Bounds& bounds = names.macros.at(inside[0].text);
  return "(" + python_number_text(name == "max" ? bounds.most : bounds.least) + ")";
}

std::string respelled_python(PythonTokens tokens, const T1Names& names) {
  std::string text;
  for (size_t at = 0; at < tokens.size(); ++at) {
    std::string word = tokens[at].text;
    if (at > 0 && tokens[at].after_space) text += ' ';
    if (word == "^") throw UsageError("'^' is Python's exclusive or; write ** for a power, or != for either");
    if (word == "/") word = "*1.0/";
    if (word.starts_with("math.")) word.erase(0, word.find('.') + 1);
    if (at + 1 < tokens.size() && tokens[at + 1].text == (word == "ProblemSize" ? "[" : "(")) {
      const PythonTokens inside = python_inside(tokens.subspan(at + 1));
      const auto whole = word == "int" ? "((long)(" + respelled_python(inside, names) + "))"
                                       : python_lookup(word, inside, names);
      if (whole) at += inside.size() + 2;
      word = whole.value_or(word);
    }
    text += word;
  }
  return text;
}

struct PythonValue {
  Number number = 0;
  std::optional<std::string> word;
};
using PythonValues = std::vector<PythonValue>;

class PythonLists {
 public:
  PythonValues joined(PythonTokens tokens) {
    PythonValues all;
    for (const PythonTokens term : python_pieces(tokens, "+")) {
      for (PythonValue& value : one_list(term)) all.push_back(std::move(value));
    }
    return all;
  }

  // What stands between a list's brackets.
  PythonValues members(PythonTokens tokens) {
    const auto parts = python_pieces(tokens, "for");
    if (parts.size() == 1) {
      PythonValues all;
      for (const PythonTokens item : python_pieces(tokens, ",")) all.push_back(value_of(item, {}));
      count(all.size());
      return all;
    }
    if (parts.size() > 2 || parts[1].size() < 3 || parts[1][1].text != "in") refuse();
    const auto clauses = python_pieces(parts[1].subspan(2), "if");
    PythonValues all;
    for (const PythonValue& each : joined(clauses[0])) {
      if (each.word) refuse();
      const Variables variables = {{parts[1][0].text, each.number}};
      const auto holds = [&](PythonTokens test) { return value_of(test, variables).number != 0; };
      if (std::all_of(clauses.begin() + 1, clauses.end(), holds))
        all.push_back(value_of(parts[0], variables));
    }
    return all;
  }

 private:
  [[noreturn]] static void refuse() {
    throw UsageError(
        "it is not a list that clsweep reads; write [1, 2], range(1, 9), [2**i for i in range(4)] or a sum "
        "of "
        "those");
  }

  void count(Number more) {
    made_ += more;
    if (made_ > max_t1_values) throw UsageError(fmt::format("it has more than {} values", max_t1_values));
  }

  static PythonValue value_of(PythonTokens tokens, const Variables& variables) {
    if (tokens.size() == 1 && (tokens[0].text[0] == '"' || tokens[0].text[0] == '\''))
      return {.word = tokens[0].text.substr(1, tokens[0].text.size() - 2)};
    return {evaluate_as(Type::i64, respelled_python(tokens, {}), variables)};
  }

  PythonValues one_list(PythonTokens tokens) {
    const std::string call = tokens.size() > 1 && tokens[1].text == "(" ? tokens[0].text : "";
    const bool is_call = call == "range" || call == "list" || call == "tuple";
    if (is_call) tokens = tokens.subspan(1);
    if (tokens.empty() || (tokens[0].text != "[" && tokens[0].text != "(")) refuse();
    const PythonTokens inside = python_inside(tokens);
    if (inside.size() + 2 != tokens.size()) refuse();
    if (call == "range") return steps(python_pieces(inside, ","));
    return is_call && python_pieces(inside, "for").size() == 1 ? joined(inside) : members(inside);
  }

  PythonValues steps(const std::vector<PythonTokens>& arguments) {
    if (arguments.empty() || arguments.size() > 3) refuse();
    std::array<Number, 3> given = {0, 0, 1};
    size_t next = arguments.size() == 1 ? 1 : 0;
    for (const PythonTokens argument : arguments)
      given[next++] = static_cast<Number>(evaluate(respelled_python(argument, {}), {}));
    const auto [start, stop, step] = given;
    if (step == 0) throw UsageError("a range's step is 0");
    const Number length = std::max<Number>(std::ceil((stop - start) / step), 0);
    count(length);
    PythonValues all(static_cast<size_t>(length));
    for (size_t k = 0; k < all.size(); ++k) all[k].number = start + static_cast<Number>(k) * step;
    return all;
  }

  Number made_ = 0;
};

std::string t1_macro_text(const PythonValue& value, std::string_view type) {
  if (const auto& word = value.word) {
    if (word->empty() || word->find_first_of(" ,\"'\\") != std::string::npos || printable(*word) != *word)
      throw UsageError(
          fmt::format("'{}' is not one word; choose it in the kernel with #if", printable(*word)));
    return *word;
  }
  std::string text = python_number_text(value.number);
  const bool is_whole = fits(Type::i64, value.number);
  if (type == "float" || type == "double") return is_whole ? text + ".0" : text;
  if (type != "string" && (!is_whole || (type == "uint" && value.number < 0)))
    throw UsageError(fmt::format("{} is no {}; correct it or the Type", text, type));
  return text;
}

}  // namespace

std::string from_python(std::string_view expression, const T1Names& names) {
  return respelled_python(python_tokens(expression), names);
}

std::vector<std::string> t1_values(std::string_view list, std::string_view type) {
  const std::vector<PythonToken> tokens = python_tokens(list);
  // Python needs no brackets around a tuple.
  const bool is_bare = tokens.size() < 2 || python_pieces(tokens, ",")[0].size() < tokens.size();
  PythonLists lists;
  std::vector<std::string> texts;
  std::set<std::string> seen;
  for (const PythonValue& value : is_bare ? lists.members(tokens) : lists.joined(tokens)) {
    std::string text = t1_macro_text(value, type);
    if (seen.insert(text).second) texts.push_back(std::move(text));
  }
  if (texts.empty()) throw UsageError("it has no values");
  return texts;
}

}  // namespace clsweep
