#include "cli/outputs.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "store/result_file.hpp"

namespace clsweep {
namespace {

bool starts_with_any(std::string text, std::initializer_list<std::string_view> starts) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\r' || c == '\n' || c == '\t'; });
  return std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return text.starts_with(start); });
}

bool is_result(const std::filesystem::path& path, const std::string& head) {
  // As clsweep writes it, even if it is damaged or newer; else as another program may have saved it.
  if (head.starts_with("{\n\"format\": ") && head.find("\n\"context\": {") != std::string::npos) return true;
  try {
    read_result_file(path);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

// Numbers in their shortest form with one space between them, and dots for what was not written.
// An empty line parts the layers of a 3D range, and a vector's numbers stand in brackets.
bool is_grid(std::string head) {
  replace_all(head, "\n\n", "\n");
  if (head.find('(') != std::string::npos) {
    std::erase_if(head, [](char c) { return c == '(' || c == ')'; });
    std::replace(head.begin(), head.end(), ',', ' ');
  }
  std::replace(head.begin(), head.end(), '\n', ' ');
  std::vector<std::string> cells = split(head, ' ');
  cells.pop_back();  // it may be cut short
  return !cells.empty() && std::all_of(cells.begin(), cells.end(), [](const std::string& cell) {
    const auto number = to_double(cell);
    return number ? number_text(Type::f64, *number) == cell || number_text(Type::f32, *number) == cell
                  : contains(std::array{".", "nan", "-nan", "inf", "-inf"}, cell);
  });
}

// An editor may have saved it again in another encoding.
bool is_winner(const std::string& head) {
  std::string text = as_utf8(head).value_or("");
  replace_all(text, "\uFEFF", "");
  std::string mark(winner_mark);
  std::erase(mark, ' ');
  return starts_with_any(text, {"/*Writtenby" + mark, R"({"saved_by":")" + mark});
}

bool is_of_kind(const std::filesystem::path& path, const std::string& head, Output kind) {
  if (kind == Output::result) return is_result(path, head);
  if (kind == Output::winner) return is_winner(head);
  if (kind == Output::benchmark_rows) {
    const std::string unruled = head.substr(std::min(head.find_first_not_of("-\n"), head.size()));
    return starts_with_any(unruled, {"{\"context\":{\"date\"", "name,iterations,", "BenchmarkTime"}) &&
           !is_result(path, head);
  }
  return starts_with_any(head, {"\x89PNG", "P5", "P6"}) ||
         (lower(path.extension().string()) == ".txt" && is_grid(head));
}

}  // namespace

bool is_stdout(const std::string& name) {
  return contains(std::array{"-", "/dev/stdout", "/dev/fd/1"}, name);
}

void require_replaceable(const std::filesystem::path& path, Output kind) {
  require_writable(path);
  if (!std::filesystem::exists(path)) return;
  const std::string head = InputFile(path).head(4 * KiB);
  if (trim(head).empty() || is_of_kind(path, head, kind)) return;
  constexpr std::array kinds = {"a clsweep result file", "Google Benchmark's output alone",
                                "a picture or a grid", "a file that --save wrote"};
  throw UsageError(
      fmt::format("'{}' exists and is not {}, so it is not replaced; name another file, or remove this one",
                  path.string(), kinds[static_cast<size_t>(kind)]));
}

}  // namespace clsweep
