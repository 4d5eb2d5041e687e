#include "cli/text_table.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "cli/figure_column.hpp"
#include "model/text.hpp"
#include "platform/wrapping.hpp"

namespace clsweep {
namespace {

constexpr size_t column_gap = 2;
constexpr size_t group_indent = 2;

// Text is wrapped to no less than this, or than its longest word if that has at most `longest_kept_word`.
constexpr size_t narrowest_text = 12;
constexpr size_t longest_kept_word = 24;

size_t longest_word_of(const std::string& text) {
  size_t longest = 0;
  for (const std::string& word : split(text, ' ')) longest = std::max(longest, display_width(word));
  return longest;
}

struct TableColumn {
  std::string heading;
  std::vector<std::string> cells;
  bool is_text = true;
  bool is_key = false;
  size_t full_width = 0;
  size_t cells_width = 0;  // with its heading wrapped
  size_t least_width = 0;  // with its text wrapped too

  TableColumn(const std::string& marked_heading, std::vector<std::string> contents, bool key)
      : cells(std::move(contents)),
        is_text(!marked_heading.starts_with('>') && !marked_heading.starts_with('.')),
        is_key(key) {
    heading = printable(marked_heading.substr(is_text ? 0 : 1));
    if (marked_heading.starts_with('.')) align_figures(cells);
    for (const std::string& cell : cells) {
      cells_width = std::max(cells_width, display_width(cell));
      if (is_text) least_width = std::max(least_width, longest_word_of(cell));
    }
    if (cells_width == 0) return;
    least_width = is_text ? std::min(cells_width, std::clamp(least_width, narrowest_text, longest_kept_word))
                          : cells_width;
    const size_t heading_word = std::min(longest_word_of(heading), longest_kept_word);
    least_width = std::max(least_width, heading_word);
    cells_width = std::max(cells_width, heading_word);
    full_width = std::max(cells_width, display_width(heading));
  }
};

// The columns that stand side by side.
using TablePart = std::vector<const TableColumn*>;

// The rows under each title, in order of first appearance.
using RowGroups = std::vector<std::pair<std::string, std::vector<size_t>>>;

RowGroups row_groups(const TablePart& titles, size_t rows) {
  RowGroups groups;
  std::map<std::string, size_t> positions;
  for (size_t row = 0; row < rows; ++row) {
    std::string title;
    for (const TableColumn* column : titles) {
      if (column->cells[row].empty()) continue;
      title +=
          (title.empty() ? "" : ", ") + (column->is_text ? "" : column->heading + " ") + column->cells[row];
    }
    const auto [place, is_new] = positions.emplace(title, groups.size());
    if (is_new) groups.push_back({title, {}});
    groups[place->second].second.push_back(row);
  }
  return groups;
}

// Each starts with the keys.
std::vector<TablePart> table_parts(const TablePart& columns, size_t room) {
  const auto first_value =
      std::find_if(columns.begin(), columns.end(), [](auto* one) { return !one->is_key; });
  const TablePart keys(columns.begin(), first_value);
  std::vector<TablePart> parts = {keys};
  for (auto column = first_value; column != columns.end(); ++column) {
    size_t needed = (*column)->least_width;
    for (const TableColumn* earlier : parts.back()) needed += earlier->least_width + column_gap;
    if (needed > room && parts.back().size() > keys.size()) parts.push_back(keys);
    parts.back().push_back(*column);
  }
  return parts;
}

// The headings give way first, then the text, then anything.
std::vector<size_t> column_widths(const TablePart& part, size_t room) {
  std::vector<size_t> widths;
  for (const TableColumn* column : part) widths.push_back(std::min(column->full_width, room));
  size_t total = std::accumulate(widths.begin(), widths.end(), column_gap * (part.size() - 1));
  for (size_t stage = 0; stage < 3; ++stage) {
    for (; total > room; --total) {
      size_t chosen = 0;
      size_t most_spare = 0;
      for (size_t k = 0; k < part.size(); ++k) {
        const size_t least = std::array{part[k]->cells_width, part[k]->least_width, size_t{2}}[stage];
        if (widths[k] <= least + most_spare) continue;
        chosen = k;
        most_spare = widths[k] - least;
      }
      if (most_spare == 0) break;
      --widths[chosen];
    }
  }
  return widths;
}

// Headings that take several lines end on the same one, and cells start on the same one.
std::vector<std::string> row_lines(const TablePart& part, const std::vector<size_t>& widths,
                                   const std::vector<std::string>& cells, bool is_heading) {
  std::vector<std::vector<std::string>> stacks;
  size_t height = 1;
  for (size_t k = 0; k < part.size(); ++k) {
    const size_t hanging = part[k]->is_key && part[k]->is_text && !is_heading ? 1 : 0;
    stacks.push_back(display_width(cells[k]) <= widths[k] ? std::vector{cells[k]}
                                                          : wrapped(cells[k], widths[k], hanging));
    height = std::max(height, stacks.back().size());
  }
  std::vector<std::string> lines(height);
  for (size_t k = 0; k < part.size(); ++k) {
    stacks[k].insert(is_heading ? stacks[k].begin() : stacks[k].end(), height - stacks[k].size(), "");
    for (size_t line = 0; line < height; ++line) {
      const std::string& piece = stacks[k][line];
      const std::string space(widths[k] - std::min(display_width(piece), widths[k]), ' ');
      lines[line].append(part[k]->is_text ? piece + space : space + piece).append(column_gap, ' ');
    }
  }
  return lines;
}

}  // namespace

struct TextTable::Layout {
  std::string text;
  size_t lines = 0;
  size_t broken_rows = 0;
  size_t parts = 0;

  // A row on several lines is harder to read than a title.
  [[nodiscard]] auto cost() const { return std::pair(parts, lines + 2 * broken_rows); }

  void write(const std::vector<std::string>& more, size_t indent) {
    for (const std::string& line : more)
      text.append(indent, ' ').append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
    lines += more.size();
  }

  void add_part(const TablePart& part, const RowGroups& groups, size_t indent, size_t width) {
    const std::vector<size_t> widths = column_widths(part, width - indent);
    std::vector<std::string> cells;
    for (const TableColumn* column : part) cells.push_back(column->heading);
    if (parts++ > 0) text += '\n';
    write(row_lines(part, widths, cells, true), indent);
    for (const auto& [title, rows] : groups) {
      bool has_title = title.empty();
      for (const size_t row : rows) {
        const auto says_more = [&](auto* column) { return !column->is_key && !column->cells[row].empty(); };
        if (parts > 1 && std::none_of(part.begin(), part.end(), says_more)) continue;
        if (!std::exchange(has_title, true)) write(wrapped(title, width), 0);
        const size_t first_line = lines;
        for (size_t k = 0; k < part.size(); ++k) cells[k] = part[k]->cells[row];
        // A name that is too long for its column stays in one piece, above its figures.
        if (display_width(cells[0]) > widths[0] && longest_word_of(cells[0]) > widths[0])
          write(wrapped(std::exchange(cells[0], ""), width - indent), indent);
        write(row_lines(part, widths, cells, false), indent);
        broken_rows += lines - first_line > 1 ? 1 : 0;
      }
    }
  }
};

void TextTable::add(std::vector<std::string> cells) {
  cells.resize(headings_.size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

TextTable::Layout TextTable::best_layout(size_t width) const {
  std::vector<TableColumn> columns;
  for (size_t k = 0; k < headings_.size(); ++k) {
    std::vector<std::string> cells(rows_.size());
    std::transform(rows_.begin(), rows_.end(), cells.begin(), [k](auto& row) { return row[k]; });
    columns.emplace_back(headings_[k], std::move(cells), k < keys_);
  }
  const auto grouped_by = [&](const Columns& grouping) {
    TablePart titles;
    TablePart shown;
    for (size_t k = 0; k < columns.size(); ++k) {
      const bool is_title = std::find(grouping.begin(), grouping.end(), k) != grouping.end();
      if (columns[k].full_width > 0) (is_title ? titles : shown).push_back(&columns[k]);
    }
    Layout layout;
    if (shown.empty()) return layout;
    const size_t indent = titles.empty() ? 0 : group_indent;
    const RowGroups groups = row_groups(titles, rows_.size());
    for (const TablePart& part : table_parts(shown, width - indent))
      layout.add_part(part, groups, indent, width);
    return layout;
  };
  Layout best = grouped_by({});
  if (best.parts <= 1 && best.broken_rows == 0) return best;
  for (const Columns& grouping : groupings_) {
    Layout other = grouped_by(grouping);
    if (other.parts > 0 && other.cost() < best.cost()) best = std::move(other);
  }
  return best;
}

std::string TextTable::text(size_t width) const { return best_layout(width).text; }

bool TextTable::fits(size_t width) const {
  const Layout layout = best_layout(width);
  return layout.parts <= 1 && layout.broken_rows == 0;
}

std::string section(std::string_view title, const TextTable& table, std::string_view note) {
  if (table.empty()) return "";
  return wrap_long_lines(title) + table.text() + wrap_long_lines(note) + "\n";
}

}  // namespace clsweep
