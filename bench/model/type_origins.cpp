#include "model/type_origins.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "model/kernel_text.hpp"
#include "model/text.hpp"
#include "model/vocabulary.hpp"

namespace clsweep {
namespace {

using Identifiers = std::set<std::string>;
using LineTokens = std::vector<std::string_view>;

constexpr std::array type_starts = {"typedef", "struct", "union", "enum"};

bool is_identifier(std::string_view token) {
  return std::isalpha(static_cast<unsigned char>(token[0])) != 0 || token[0] == '_';
}

// For each macro and type of a source, the words in all its definitions and in the conditions around them.
class Definitions {
 public:
  void read(const std::string& line) {
    const LineTokens tokens = c_tokens(line);
    if (tokens.empty()) return;
    tokens[0] == "#" ? read_directive(tokens) : read_code(tokens);
  }

  // Macros declare types, a pragma packs them, or conditions have made the braces uneven.
  [[nodiscard]] bool is_obscure() const { return obscure_ || open_; }

  std::map<std::string, Identifiers> made_from;

 private:
  struct Declaration {
    Identifiers declared;
    Identifiers used;
    int depth = 0;
    std::string last;
  };

  void add_conditions(Identifiers& words) const {
    for (const Identifiers& condition : conditions_) words.insert(condition.begin(), condition.end());
  }

  void read_directive(const LineTokens& tokens) {
    const std::string_view directive = tokens.size() > 1 ? tokens[1] : "";
    if (directive.starts_with("if")) conditions_.emplace_back();
    if (!conditions_.empty() && (directive.starts_with("if") || directive.starts_with("elif"))) {
      for (const std::string_view token : tokens) conditions_.back().emplace(token);
    }
    if (!conditions_.empty() && directive == "endif") conditions_.pop_back();
    obscure_ |= directive == "pragma" && contains(tokens, "pack");
    if ((directive != "define" && directive != "undef") || tokens.size() < 3) return;
    Identifiers& words = made_from[std::string(tokens[2])];
    add_conditions(words);
    for (size_t k = 3; k < tokens.size(); ++k) {
      words.emplace(tokens[k] == "#" ? "##" : tokens[k]);
      obscure_ |= contains(type_starts, tokens[k]);
    }
  }

  void read_code(const LineTokens& tokens) {
    for (const std::string_view token : tokens) {
      if (!open_ && contains(type_starts, token)) open_ = Declaration{};
      if (!open_) continue;
      add_conditions(open_->used);
      open_->used.emplace(token);
      // A declared name comes before one of these, and so do an enum's constants.
      const bool declares = contains(std::array{";", ",", "[", "{", "}", "=", "__attribute__"}, token);
      if (declares && !open_->last.empty() && (open_->depth == 0 || open_->used.contains("enum")))
        open_->declared.insert(open_->last);
      open_->last = is_identifier(token) ? token : "";
      open_->depth += token == "{" ? 1 : token == "}" ? -1 : 0;
      if (token != ";" || open_->depth > 0) continue;
      for (const std::string& name : open_->declared)
        made_from[name].insert(open_->used.begin(), open_->used.end());
      open_.reset();
    }
  }

  std::vector<Identifiers> conditions_;
  std::optional<Declaration> open_;
  bool obscure_ = false;
};

// Where ## joins words, a name may be made of any two of them.
Identifiers all_behind(const std::string& name, const std::map<std::string, Identifiers>& made_from) {
  Identifiers found = {name};
  const auto is_reached = [&](const std::string& defined) {
    return found.contains(defined) ||
           (found.contains("##") && std::any_of(found.begin(), found.end(), [&](const std::string& word) {
              return is_identifier(word) && (defined.starts_with(word) || defined.ends_with(word));
            }));
  };
  for (size_t before = 0; std::exchange(before, found.size()) < found.size();) {
    for (const auto& [defined, words] : made_from) {
      if (!is_reached(defined)) continue;
      found.insert(defined);
      found.insert(words.begin(), words.end());
    }
  }
  return found;
}

}  // namespace

std::string options_behind(const std::string& type, const std::vector<std::string>& lines,
                           const std::string& options) {
  const std::string name = split(type, ' ').back();
  const std::vector<std::string> words = split(options, ' ');
  const auto macro_of = [](const std::string& word) {
    return word.starts_with("-D") ? split(word.substr(2), '=')[0] : "";
  };
  Definitions definitions;
  for (const std::string& line : lines) definitions.read(line);
  if (definitions.is_obscure() || !definitions.made_from.contains(name)) return options;
  for (std::string word : words) {
    if (macro_of(word).empty()) continue;
    std::replace(word.begin(), word.end(), '=', ' ');
    definitions.read("#define " + word.substr(2));
  }
  const Identifiers behind = all_behind(name, definitions.made_from);
  std::string kept;
  for (const std::string& word : words) {
    if (macro_of(word).empty() || behind.contains(macro_of(word))) kept += word + " ";
  }
  return trim(kept);
}

}  // namespace clsweep
