#include "backends/opencl/preprocessing.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "backends/opencl/struct_layout.hpp"
#include "model/kernel_text.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"

namespace clsweep::opencl {
namespace {

using Paths = std::vector<std::filesystem::path>;

constexpr uint64_t most_text_bytes = 4 * MiB;
constexpr size_t most_lines = 200'000;

std::string_view directive_of(const std::string& line) {
  if (!line.starts_with('#')) return "";
  const auto tokens = c_tokens(line);
  return tokens.size() > 1 ? tokens[1] : "pragma";
}

// `open` holds the files that are being included. One that includes itself has a guard.
void add_lines(const std::string& source, const Paths& folders, const Paths& open,
               std::vector<std::string>& lines) {
  for (const std::string& line : logical_lines(source)) {
    if (directive_of(line) != "include") {
      lines.push_back(line);
      continue;
    }
    const size_t start = line.find_first_of("\"<") + 1;
    const std::string name = line.substr(start, line.find_first_of("\">", start) - start);
    Paths places = folders;
    if (!open.empty()) places.insert(places.begin(), open.back().parent_path());
    std::error_code absent;
    const auto place = std::find_if(places.begin(), places.end(), [&](const auto& folder) {
      return std::filesystem::is_regular_file(folder / name, absent);
    });
    if (place == places.end() || lines.size() > most_lines) {
      lines.emplace_back("#error");  // unless a condition passes it over
      continue;
    }
    Paths deeper = open;
    deeper.push_back(std::filesystem::canonical(*place / name));
    if (contains(open, deeper.back())) continue;
    std::string text = read_file(deeper.back(), GiB);
    replace_all(text, "\uFEFF", "");
    add_lines(text, folders, deeper, lines);
  }
}

// A macro's argument must close its brackets, even where a directive cuts the code between them. Marks part
// the code from the brackets that were added.
std::string quoted_code(const std::string& code) {
  ptrdiff_t depth = 0;
  ptrdiff_t lowest = 0;
  for (const std::string_view token : c_tokens(code)) {
    depth += token == "(" ? 1 : token == ")" ? -1 : 0;
    lowest = std::min(lowest, depth);
  }
  return fmt::format("CLSWEEP_EXPANDED(({} probe_mark {} probe_mark {}))\n",
                     std::string(static_cast<size_t>(-lowest), '('), code,
                     std::string(static_cast<size_t>(depth - lowest), ')'));
}

std::string text_probe(const std::vector<std::string>& lines) {
  std::string source = "#define CLSWEEP_QUOTED(x) #x\n#define CLSWEEP_EXPANDED(x) CLSWEEP_QUOTED(x)\n";
  for (const char* name : id_functions) source += fmt::format("#undef {}\n", name);
  source += fmt::format(R"(
void probe_copy(global char* probe_to, constant char* probe_from) {{
  for (int probe_at = 0; probe_at < {} && probe_from[probe_at] != 0; ++probe_at) probe_to[probe_at] = probe_from[probe_at];
}}
kernel void probe_text(global char* probe_out) {{ probe_copy(probe_out,
)",
                        most_text_bytes);
  std::string code;
  for (const std::string& line : lines) {
    const std::string_view directive = directive_of(line);
    if (directive.empty()) code += line + " ";
    if (!directive.empty() && directive != "pragma")
      source += quoted_code(std::exchange(code, "")) + line + "\n";
  }
  return source + quoted_code(code) + "); }\n";
}

}  // namespace

std::string expanded_code(Session& session, const std::vector<std::string>& lines,
                          const std::string& options) {
  std::string answer(most_text_bytes, '\0');
  try {
    run_probe(session, text_probe(lines), options + " -w", "probe_text",
              std::as_writable_bytes(std::span(answer)));
  } catch (const BuildFailure&) {
    return "";
  }
  if (answer.back() != '\0') return "";
  std::string code;
  bool inside = false;
  for (const std::string_view token : c_tokens(answer.c_str())) {
    inside = inside != (token == "probe_mark");
    if (inside && token != "probe_mark") code += fmt::format("{} ", token);
  }
  return code;
}

std::vector<std::string> lines_with_includes(const std::string& source, const std::string& options) {
  Paths folders;
  std::istringstream words(options);
  for (std::string word; words >> word;) {
    if (!word.starts_with("-I")) continue;
    std::string folder = word.substr(2);
    if (folder.empty()) words >> std::quoted(folder);
    folders.emplace_back(folder);
  }
  folders.emplace_back(".");
  std::vector<std::string> lines;
  add_lines(source, folders, {}, lines);
  return lines;
}

std::vector<uint64_t> dimensions_of(Session& session, const std::vector<std::string>& lines,
                                    const std::string& kernel, const std::string& options) {
  // Most files have nothing to expand but macros that stand for numbers, and a build takes a while.
  std::string text;
  bool is_plain = true;
  for (const std::string& line : lines) {
    const std::string_view directive = directive_of(line);
    is_plain &= directive.empty() || directive == "pragma";
    if (directive.empty()) text += line + "\n";
  }
  for (const std::string& word : split(options, ' ')) {
    const std::string value = word.substr(word.find('=') + 1);
    is_plain &= value == word || word.starts_with("-cl-") || to_double(value) || vector_type(value);
  }
  const std::vector<uint64_t> evident = is_plain ? dimensions_used(text, kernel) : std::vector<uint64_t>{};
  // A macro may switch a further dimension off.
  const bool is_sure = evident.size() == 1 || (!evident.empty() && options.find("-D") == std::string::npos);
  return !is_sure ? dimensions_used(expanded_code(session, lines, options), kernel) : evident;
}

}  // namespace clsweep::opencl
