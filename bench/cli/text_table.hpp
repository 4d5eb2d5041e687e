#pragma once

#include <string>
#include <vector>

#include "platform/terminal.hpp"

namespace clsweep {

// Aligned columns for a terminal. Cells may hold any bytes. Columns that stay empty are left out.
//
// A table that is too wide wraps its headings, puts its rows under titles, wraps its text, and at last goes
// on in a second table. It never leaves a cell out.
class TextTable {
 public:
  using Columns = std::vector<size_t>;

  // A heading that starts with '>' aligns its column to the right, and one that starts with '.' aligns the
  // decimal points. The first `keys` columns say what a row is about, so a second table repeats them.
  explicit TextTable(std::vector<std::string> headings, size_t keys = 1)
      : headings_(std::move(headings)), keys_(keys) {}

  // Rows that agree in these columns may stand under one title.
  void may_group_by(Columns columns) { groupings_.push_back(std::move(columns)); }

  void add(std::vector<std::string> cells);
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] std::string text(size_t width = page_width()) const;

  // Whether it needs neither a wrapped cell nor a second table.
  [[nodiscard]] bool fits(size_t width = page_width()) const;

 private:
  struct Layout;
  [[nodiscard]] Layout best_layout(size_t width) const;

  std::vector<std::string> headings_;
  size_t keys_;
  std::vector<Columns> groupings_;
  std::vector<std::vector<std::string>> rows_;
};

// The table between a title and a note, and an empty line. Nothing if it has no rows.
std::string section(std::string_view title, const TextTable& table, std::string_view note = "");

}  // namespace clsweep
