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

 private:
  std::vector<std::string> headings_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace clsweep
