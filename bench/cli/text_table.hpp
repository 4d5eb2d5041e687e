#pragma once

#include <string>
#include <vector>

namespace clsweep {

// Aligned columns for a terminal. Cells may hold any bytes. Columns that stay empty are left out.
class TextTable {
 public:
  // A heading that starts with '>' aligns its column to the right.
  explicit TextTable(std::vector<std::string> headings) : headings_(std::move(headings)) {}

  void add(std::vector<std::string> cells);
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] size_t width() const;  // of its longest line

 private:
  std::vector<std::string> headings_;
  std::vector<std::vector<std::string>> rows_;
};

// The words on as few lines of `width` columns as hold them. A longer word has a line to itself.
std::vector<std::string> wrapped(std::string_view words, size_t width);

}  // namespace clsweep
