#include "cli/text_table.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace clsweep {
namespace {

size_t width_of(const std::string& text) {
  return static_cast<size_t>(
      std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; }));
}

}  // namespace

void TextTable::add(std::vector<std::string> cells) {
  cells.resize(headings_.size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::string TextTable::text() const {
  std::vector<std::string> lines(rows_.size() + 1);
  for (size_t column = 0; column < headings_.size(); ++column) {
    size_t width = 0;
    for (const auto& row : rows_) width = std::max(width, width_of(row[column]));
    if (width == 0) continue;
    const bool right = headings_[column].starts_with('>');
    const std::string heading = headings_[column].substr(right ? 1 : 0);
    width = std::max(width, width_of(heading));
    for (size_t line = 0; line < lines.size(); ++line) {
      const std::string& cell = line == 0 ? heading : rows_[line - 1][column];
      const std::string space(width - width_of(cell), ' ');
      lines[line] += (right ? space + cell : cell + space) + "  ";
    }
  }
  std::string text;
  for (const std::string& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  return text;
}

size_t TextTable::width() const {
  const std::string all = text();
  size_t widest = 0;
  for (size_t start = 0, end = 0; (end = all.find('\n', start)) != std::string::npos; start = end + 1)
    widest = std::max(widest, width_of(all.substr(start, end - start)));
  return widest;
}

std::vector<std::string> wrapped(std::string_view words, size_t width) {
  std::vector<std::string> lines(1);
  for (const std::string& word : split(printable(words), ' ')) {
    if (word.empty()) continue;
    if (!lines.back().empty() && width_of(lines.back()) + 1 + width_of(word) > width) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return lines;
}

}  // namespace clsweep
