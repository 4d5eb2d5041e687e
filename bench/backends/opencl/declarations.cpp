#include "backends/opencl/declarations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <set>
#include <span>

#include "model/kernel_text.hpp"
#include "model/signature.hpp"

namespace clsweep::opencl {
namespace {

using CodeTokens = std::span<const std::string_view>;

bool opens_bracket(std::string_view token) { return token == "(" || token == "[" || token == "{"; }

bool is_c_name(std::string_view token) {
  return std::isalpha(static_cast<unsigned char>(token[0])) != 0 || token[0] == '_';
}

// What follows the token at `at`, or the whole bracket that it opens.
size_t after_piece(CodeTokens tokens, size_t at) {
  for (int depth = 0; at < tokens.size();) {
    const std::string_view token = tokens[at++];
    depth += opens_bracket(token) ? 1 : token == ")" || token == "]" || token == "}" ? -1 : 0;
    if (depth <= 0) break;
  }
  return at;
}

CodeTokens inside_bracket(CodeTokens tokens, size_t at) {
  return tokens.subspan(at + 1, std::max(after_piece(tokens, at), at + 2) - at - 2);
}

std::vector<CodeTokens> cut_at(CodeTokens tokens, std::string_view sign) {
  std::vector<CodeTokens> pieces;
  size_t start = 0;
  for (size_t at = 0; at < tokens.size(); at = after_piece(tokens, at)) {
    if (tokens[at] != sign) continue;
    pieces.push_back(tokens.subspan(start, at - start));
    start = at + 1;
  }
  if (start < tokens.size()) pieces.push_back(tokens.subspan(start));
  return pieces;
}

// Without what says nothing of names: the compiler is asked what attributes do.
std::vector<std::string_view> essential_tokens(std::string_view code) {
  const std::vector<std::string_view> all = c_tokens(code);
  std::vector<std::string_view> kept;
  for (size_t at = 0; at < all.size();) {
    if (contains(std::array{"__attribute__", "__attribute", "_Alignas", "_Pragma"}, all[at])) {
      const size_t end = after_piece(all, at + 1);
      const CodeTokens words = CodeTokens(all).subspan(at, end - at);
      if (std::any_of(words.begin(), words.end(),
                      [](auto word) { return word.find("vector_") != word.npos; }))
        kept.emplace_back("@");
      at = end;
    } else if (const std::string_view token = all[at++];
               !contains(std::array{"const", "volatile", "read_only", "write_only", "read_write",
                                    "__read_only", "__write_only", "__read_write"},
                         token)) {
      kept.push_back(token);
    }
  }
  return kept;
}

class TypeReader {
 public:
  explicit TypeReader(CodeTokens tokens) {
    for (size_t at = 0, start = 0; at < tokens.size(); at = after_piece(tokens, at)) {
      const bool is_function = tokens[at] == "{" && at > 0 && tokens[at - 1] == ")";
      if (tokens[at] == ";") read_statement(tokens.subspan(start, at - start));
      if (tokens[at] == ";" || is_function) start = after_piece(tokens, at);
    }
  }

  std::map<std::string, Declared> types;

 private:
  void read_statement(CodeTokens tokens) {
    const bool is_typedef = !tokens.empty() && tokens[0] == "typedef";
    for (const Declared& declared : declarations(tokens.subspan(is_typedef ? 1 : 0), 0)) {
      // One that an attribute makes a vector is left to the compiler.
      if (is_typedef && !contains(tokens, "@")) types[declared.name] = declared;
    }
  }

  // Takes the type from the front of a declaration.
  Declared specifier(CodeTokens& tokens, int depth) {
    Declared type;
    size_t end = 1;
    if (contains(std::array{"struct", "union", "enum"}, tokens[0])) {
      end += tokens.size() > 1 && tokens[1] != "{" ? 1 : 0;
    } else {
      const std::array words = {"unsigned", "signed", "char", "short", "int", "long"};
      while (end < tokens.size() && contains(words, tokens[end])) ++end;
    }
    type.type = fmt::format("{}", fmt::join(tokens.first(end), " "));
    if (end < tokens.size() && tokens[end] == "{") {
      if (tokens[0] == "struct") type.body = body_of(inside_bracket(tokens, end), depth + 1);
      if (type.body && end == 2) types[type.type] = {type.type, type.type, type.body};
      end = after_piece(tokens, end);
    } else if (const auto known = types.find(type.type); known != types.end()) {
      type = known->second;
    }
    if (tokens[0] == "union") type.obstacle = "a union";
    tokens = tokens.subspan(end);
    return completed(type);
  }

  [[nodiscard]] Declared completed(Declared type) const {
    if (const auto tagged = types.find(type.type); !type.body && tagged != types.end())
      type.body = tagged->second.body;
    return type;
  }

  std::vector<Declared> declarations(CodeTokens tokens, int depth) {
    if (tokens.empty() || depth > 32) return {};
    const bool is_anonymous = tokens.size() > 1 && tokens[1] == "{" && tokens[0] != "enum";
    Declared type = specifier(tokens, depth);
    type.name.clear();
    if (tokens.empty() && is_anonymous) return {type};
    std::vector<Declared> all;
    for (const CodeTokens declarator : cut_at(tokens, ",")) {
      Declared& declared = all.emplace_back(type);
      for (size_t at = 0; at < declarator.size(); at = after_piece(declarator, at)) {
        const std::string_view token = declarator[at];
        if (is_c_name(token) && declared.obstacle != "a bit-field") declared.name = token;
        if (token == "[") ++declared.dimensions;
        if (token == "*" || token == "(") declared.obstacle = "a pointer";
        if (token == ":") declared.obstacle = "a bit-field";
      }
    }
    return all;
  }

  std::shared_ptr<const StructBody> body_of(CodeTokens tokens, int depth) {
    StructBody body;
    for (const CodeTokens statement : cut_at(tokens, ";")) {
      for (const Declared& member : declarations(statement, depth)) {
        // The members of an inner struct without a name count as the outer one's.
        if (member.name.empty() && member.body)
          body.insert(body.end(), member.body->begin(), member.body->end());
        if (!member.name.empty() || !member.body) body.push_back(member);
      }
    }
    return std::make_shared<const StructBody>(std::move(body));
  }
};

struct Routine {
  std::vector<std::string> parameters;
  CodeTokens body;
};
using Routines = std::multimap<std::string, Routine>;

Routines routines_of(CodeTokens tokens) {
  Routines routines;
  for (size_t at = 1; at < tokens.size(); at = after_piece(tokens, at)) {
    const size_t next = after_piece(tokens, at);
    if (tokens[at] != "(" || next == tokens.size() || tokens[next] != "{") continue;
    Routine routine{.body = inside_bracket(tokens, next)};
    for (const CodeTokens item : cut_at(inside_bracket(tokens, at), ","))
      routine.parameters.push_back(item.empty() ? "" : as_written(std::string(item.back())));
    routines.emplace(as_written(std::string(tokens[at - 1])), routine);
  }
  return routines;
}

// An image can be nothing but an argument of a call. `seen` has each function that gets it, and where.
void follow_image(const Routines& routines, const Routine& routine, const std::string& image,
                  std::set<std::pair<std::string, size_t>>& seen) {
  const CodeTokens body = routine.body;
  for (size_t at = 1; at < body.size(); ++at) {
    if (body[at] != "(" || !is_c_name(body[at - 1])) continue;
    const std::string called = as_written(std::string(body[at - 1]));
    const std::vector<CodeTokens> arguments = cut_at(inside_bracket(body, at), ",");
    for (size_t k = 0; k < arguments.size(); ++k) {
      CodeTokens argument = arguments[k];
      while (argument.size() > 2 && argument[0] == "(" && after_piece(argument, 0) == argument.size())
        argument = inside_bracket(argument, 0);
      const bool is_image = argument.size() == 1 && as_written(std::string(argument[0])) == image;
      if (!is_image || !seen.emplace(called, k).second) continue;
      for (auto [inner, end] = routines.equal_range(called); inner != end; ++inner) {
        if (k < inner->second.parameters.size())
          follow_image(routines, inner->second, inner->second.parameters[k], seen);
      }
    }
  }
}

}  // namespace

std::map<std::string, Declared> declared_types(std::string_view code) {
  std::map<std::string, Declared> types = TypeReader(essential_tokens(code)).types;
  // A typedef may come before its struct.
  for (auto& [name, type] : types) {
    if (const auto tagged = types.find(type.type); !type.body && tagged != types.end())
      type.body = tagged->second.body;
  }
  return types;
}

std::vector<std::string> functions_given(std::string_view code, const std::string& parameter) {
  const std::vector<std::string_view> tokens = essential_tokens(code);
  const Routines routines = routines_of(tokens);
  std::set<std::string> found;
  for (const auto& [name, routine] : routines) {
    if (!contains(routine.parameters, parameter)) continue;
    std::set<std::pair<std::string, size_t>> seen;
    follow_image(routines, routine, parameter, seen);
    found.insert(name + ":");
    for (const auto& [called, position] : seen) {
      if (!routines.contains(called)) found.insert(fmt::format("{}:{}", name, called));
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace clsweep::opencl
