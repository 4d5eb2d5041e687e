#include "model/kernel_text.hpp"

#include <cctype>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "model/signature.hpp"
#include "model/text.hpp"
#include "model/vocabulary.hpp"

namespace clsweep {
namespace {

using Tokens = std::span<const std::string_view>;

bool is_word_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Of the comment, literal, word or sign that the text starts with.
size_t piece_length(std::string_view text) {
  size_t length = 1;
  if (text.starts_with("//")) {
    length = text.find('\n');
  } else if (text.starts_with("/*")) {
    length = std::min(text.find("*/", 2), text.size()) + 2;
  } else if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    if (length < text.size() && text[length] == text[0]) ++length;
  } else if (is_word_letter(text[0])) {
    while (length < text.size() && is_word_letter(text[length])) ++length;
  }
  return std::min(length, text.size());
}

// What stands between the commas of the brackets that `tokens` starts with.
std::vector<Tokens> bracketed_items(Tokens tokens) {
  std::vector<Tokens> items;
  int depth = 0;
  for (size_t at = 0, start = 1; at < tokens.size() && (at == 0 || depth > 0); ++at) {
    depth += tokens[at] == "(" ? 1 : tokens[at] == ")" ? -1 : 0;
    if (at == 0 || (depth != 0 && (depth != 1 || tokens[at] != ","))) continue;
    items.push_back(tokens.subspan(start, at - start));
    start = at + 1;
  }
  return items;
}

// Where the statement ends that `at` is in, with its `else`.
size_t statement_end(Tokens tokens, size_t at) {
  for (int depth = 0; at < tokens.size(); ++at) {
    depth += tokens[at] == "{" || tokens[at] == "(" ? 1 : tokens[at] == "}" || tokens[at] == ")" ? -1 : 0;
    const bool goes_on = at + 1 < tokens.size() && tokens[at + 1] == "else";
    if (depth <= 0 && (tokens[at] == ";" || tokens[at] == "}") && !goes_on) break;
  }
  return at;
}

// Whether `at` is an `if` or a `?` whose condition has only numbers, as macros leave it.
bool is_decided(Tokens tokens, size_t at) {
  const auto is_name = [](std::string_view token) {
    return is_word_letter(token[0]) && std::isdigit(static_cast<unsigned char>(token[0])) == 0;
  };
  if (tokens[at] == "if") {
    const std::vector<Tokens> condition = bracketed_items(tokens.subspan(at + 1));
    return !condition.empty() && std::none_of(condition[0].begin(), condition[0].end(), is_name);
  }
  if (tokens[at] != "?") return false;
  while (at > 1 && !is_name(tokens[at - 1]) && !contains(std::array{",", ";"}, tokens[at - 1])) --at;
  // A name ends the search, as in "y = 0 ?", "return 0 ?" or "x > 0 ?".
  return tokens[at - 1] == "return" || !is_name(tokens[at - 1]) ||
         (tokens[at] == "=" && tokens[at + 1] != "=");
}

struct Function {
  std::vector<std::string_view> parameters;
  Tokens body;
};

std::multimap<std::string, Function> functions_of(Tokens tokens) {
  std::multimap<std::string, Function> functions;
  int brackets = 0;
  int braces = 0;
  size_t name = tokens.size();
  size_t body = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    const bool outside = braces == 0 && brackets == 0;
    if (outside && token == "(" && at > 0 && is_word_letter(tokens[at - 1][0]) &&
        !tokens[at - 1].starts_with("__attribute"))
      name = at - 1;
    if (outside && token == ";") name = tokens.size();
    brackets += token == "(" ? 1 : token == ")" ? -1 : 0;
    if (token == "{" && braces++ == 0) body = at;
    if (token != "}" || braces == 0 || --braces > 0 || name == tokens.size()) continue;
    Function function{.body = tokens.subspan(body, at - body)};
    for (const Tokens item : bracketed_items(tokens.subspan(name + 1)))
      function.parameters.push_back(item.empty() ? "" : item.back());
    functions.emplace(as_written(std::string(tokens[std::exchange(name, tokens.size())])), function);
  }
  return functions;
}

// What a function asks ids for: fixed dimensions, and those that some of its parameters hold.
struct IdUse {
  std::set<uint64_t> dimensions;
  std::set<size_t> parameters;
  bool unknown = false;
};

class IdTracer {
 public:
  explicit IdTracer(Tokens tokens) : functions_(functions_of(tokens)) {
    for (const char* name : id_functions) uses_[name] = {.parameters = {0}};
    // Ways to learn an id, or to adapt to the range, without naming a dimension.
    for (const char* name : {"get_global_linear_id", "get_local_linear_id", "get_sub_group_id",
                             "get_sub_group_local_id", "get_work_dim", "asm", "__asm", "__asm__"})
      uses_[name] = {.unknown = true};
    // "const int Y = 1;" and "enum { X, Y = 1 };"
    bool constant = false;
    for (size_t at = 0; at + 3 < tokens.size(); ++at) {
      if (contains(std::array{"const", "constant", "__constant", "enum"}, tokens[at])) constant = true;
      if (tokens[at] == ";" || tokens[at] == ")") constant = false;
      if (tokens[at] == "enum") note_enumerators(tokens.subspan(at + (tokens[at + 1] == "{" ? 2 : 3)));
      if (tokens[at + 1] != "=") continue;
      const bool fixed = constant && contains(std::array{";", ",", "}"}, tokens[at + 3]);
      values_[tokens[at]].insert(fixed ? tokens[at + 2] : "");
    }
  }

  IdUse use_of(const std::string& name, int depth = 0) {
    if (uses_.contains(name)) return uses_.at(name);
    if (depth > 64 || name.starts_with("__nvvm_read") || name.starts_with("__builtin_amdgcn_work"))
      return {.unknown = true};
    IdUse& use = uses_[name];
    IdUse perhaps;  // under a condition that may have switched it off
    for (auto [found, end] = functions_.equal_range(name); found != end; ++found) {
      const Function& function = found->second;
      size_t decided_until = 0;
      for (size_t at = 0; at + 1 < function.body.size(); ++at) {
        if (at >= decided_until && is_decided(function.body, at))
          decided_until = statement_end(function.body, at);
        const std::string word = as_written(std::string(function.body[at]));
        const bool is_call = function.body[at + 1] == "(" && is_word_letter(function.body[at][0]);
        if (!is_call && !word.ends_with("asm") && word != "__asm__") continue;
        const IdUse called = use_of(word, depth + 1);
        add_call(called, function.body.subspan(at + 1), function, at < decided_until ? perhaps : use);
      }
    }
    use.unknown |= perhaps.unknown || !perhaps.parameters.empty() ||
                   !std::includes(use.dimensions.begin(), use.dimensions.end(), perhaps.dimensions.begin(),
                                  perhaps.dimensions.end());
    return use;
  }

 private:
  // The first three, as long as they are given no values.
  void note_enumerators(Tokens list) {
    constexpr std::array<std::string_view, 3> numbers = {"0", "1", "2"};
    for (size_t k = 0; k < numbers.size() && 2 * k + 1 < list.size(); ++k) {
      if (list[2 * k + 1] == "," || list[2 * k + 1] == "}") values_[list[2 * k]].insert(numbers[k]);
      if (list[2 * k + 1] != ",") break;
    }
  }

  void add_call(const IdUse& called, Tokens rest, const Function& caller, IdUse& use) {
    use.unknown |= called.unknown;
    use.dimensions.insert(called.dimensions.begin(), called.dimensions.end());
    for (const size_t position : called.parameters) {
      const std::vector<Tokens> arguments = bracketed_items(rest);
      std::vector<std::string_view> words;
      for (const std::string_view token : position < arguments.size() ? arguments[position] : Tokens{}) {
        if (!contains(std::array{"(", ")", "int", "uint", "unsigned"}, token)) words.push_back(token);
      }
      std::string_view word = words.size() == 1 ? words[0] : "";
      const auto own = std::find(caller.parameters.begin(), caller.parameters.end(), word);
      if (!word.empty() && own != caller.parameters.end()) {
        use.parameters.insert(static_cast<size_t>(own - caller.parameters.begin()));
        continue;
      }
      if (values_[word].size() == 1) word = *values_[word].begin();
      const auto dimension = to_unsigned(word.substr(0, word.find_last_not_of("uUlL") + 1));
      if (dimension && *dimension < 3) use.dimensions.insert(*dimension);
      use.unknown |= !dimension;
    }
  }

  std::multimap<std::string, Function> functions_;
  std::map<std::string, IdUse> uses_;
  std::map<std::string_view, std::set<std::string_view>>
      values_;  // that names are given; empty if it may change
};

// Whether the subscripts and members that `tokens` starts with are followed by a plain `=`.
bool is_assigned_element(Tokens tokens) {
  size_t at = 0;
  for (int depth = 0; at < tokens.size(); ++at) {
    const bool is_member = at > 0 && (tokens[at] == "." || tokens[at - 1] == ".");
    if (depth == 0 && tokens[at] != "[" && !is_member) break;
    depth += tokens[at] == "[" ? 1 : tokens[at] == "]" ? -1 : 0;
  }
  return at > 0 && at + 1 < tokens.size() && tokens[at] == "=" && tokens[at + 1] != "=";
}

// Whether `at` is the name in a parameter such as `global int* restrict out`.
bool declares_pointer(Tokens tokens, size_t at) {
  if (at + 1 == tokens.size() || (tokens[at + 1] != "," && tokens[at + 1] != ")")) return false;
  while (at > 0 && contains(std::array{"const", "restrict", "__restrict", "__restrict__"}, tokens[at - 1]))
    --at;
  return at > 1 && tokens[at - 1] == "*" && is_word_letter(tokens[at - 2][0]) && tokens[at - 2] != "return";
}

}  // namespace

std::vector<std::string> logical_lines(std::string source) {
  replace_all(source, "\r\n", "\n");
  replace_all(source, "\\\n", "");
  std::string code;
  for (std::string_view rest = source; !rest.empty();) {
    const size_t length = piece_length(rest);
    code += rest.starts_with("//") || rest.starts_with("/*") ? " " : rest.substr(0, length);
    rest.remove_prefix(length);
  }
  return split(code, '\n');
}

std::vector<std::string_view> c_tokens(std::string_view code) {
  std::vector<std::string_view> tokens;
  while (!code.empty()) {
    const size_t length = piece_length(code);
    if (std::isspace(static_cast<unsigned char>(code[0])) == 0) tokens.push_back(code.substr(0, length));
    code.remove_prefix(length);
  }
  return tokens;
}

std::vector<uint64_t> dimensions_used(std::string_view code, const std::string& kernel) {
  const std::vector<std::string_view> tokens = c_tokens(code);
  const IdUse use = IdTracer(tokens).use_of(as_written(kernel));
  if (use.unknown || !use.parameters.empty()) return {};
  return {use.dimensions.begin(), use.dimensions.end()};
}

bool is_only_assigned_to(std::string_view code, std::string_view pointer) {
  const std::vector<std::string_view> tokens = c_tokens(code);
  bool assigned = false;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != pointer || declares_pointer(tokens, at)) continue;
    if (!is_assigned_element(Tokens(tokens).subspan(at + 1))) return false;
    assigned = true;
  }
  return assigned;
}

}  // namespace clsweep
