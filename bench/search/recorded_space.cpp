#include "search/recorded_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"

namespace clsweep {
namespace {

constexpr size_t most_columns = 256;

struct CsvRow {
  size_t line = 0;
  std::vector<std::string> cells;
};

[[noreturn]] void refuse_line(size_t line, const std::string& complaint) {
  throw UsageError(fmt::format("line {} {}", line, complaint));
}

std::string cell_shown(const std::string& cell) { return "'" + printable(cell.substr(0, 40)) + "'"; }

// Takes one row from the front of `text`. Quotes are those of RFC 4180.
CsvRow take_row(std::string_view& text, size_t& line, char separator) {
  CsvRow row{line++, {""}};
  bool quoted = false;
  while (!text.empty()) {
    const char c = text.front();
    text.remove_prefix(1);
    if (c == '"' && quoted && text.starts_with('"')) {
      row.cells.back() += c;
      text.remove_prefix(1);
    } else if (c == '"' && (quoted || row.cells.back().find_first_not_of(' ') == std::string::npos)) {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      row.cells.emplace_back();
    } else if (c == '\n' && !quoted) {
      break;
    } else {
      row.cells.back() += c;
      if (c == '\n') ++line;
    }
  }
  if (quoted) refuse_line(row.line, "opens a quote that is never closed; close it");
  for (std::string& cell : row.cells) cell = trim(cell);
  return row;
}

bool names_time(const std::string& cell) { return lower(cell) == "ms"; }

bool is_blank_row(const CsvRow& row) {
  return std::all_of(row.cells.begin(), row.cells.end(), std::mem_fn(&std::string::empty));
}

// The header and the rows below it. The header is the first line with ms among several columns, and shows
// what parts them. Spreadsheets put titles above it.
std::vector<CsvRow> csv_rows(std::string_view text) {
  for (size_t line = 1; !text.empty() && line <= 20; ++line) {
    const std::string_view first = text.substr(0, text.find('\n'));
    for (const char separator : {',', ';', '\t', '|'}) {
      std::string unquoted(first);
      std::erase(unquoted, '"');
      const std::vector<std::string> names = split(unquoted, separator);
      if (names.size() < 2 || std::none_of(names.begin(), names.end(), names_time)) continue;
      std::vector<CsvRow> rows;
      while (!text.empty()) {
        if (CsvRow row = take_row(text, line, separator); !is_blank_row(row)) rows.push_back(std::move(row));
      }
      return rows;
    }
    text.remove_prefix(std::min(first.size() + 1, text.size()));
  }
  throw UsageError("no header has a column named ms; begin with a line such as TILE,WIDTH,ms");
}

// The columns that have a name. Spreadsheets save empty ones too.
std::vector<size_t> named_columns(const std::vector<CsvRow>& rows) {
  const CsvRow& header = rows.front();
  std::vector<size_t> columns;
  for (size_t column = 0; column < header.cells.size(); ++column) {
    const std::string& name = header.cells[column];
    if (name.empty()) continue;
    for (const size_t earlier : columns) {
      if (header.cells[earlier] == name || (names_time(name) && names_time(header.cells[earlier])))
        refuse_line(header.line, fmt::format("names {} twice; keep one such column", cell_shown(name)));
    }
    columns.push_back(column);
    if (columns.size() > most_columns)
      refuse_line(header.line, "has more than 256 columns; keep the macros and ms");
  }
  for (const CsvRow& row : rows) {
    const auto ragged = [&] {
      refuse_line(row.line, fmt::format("has {} cells and the header has {}; give every row a cell for each "
                                        "column, and a failed one an empty time",
                                        row.cells.size(), header.cells.size()));
    };
    if (row.cells.size() <= columns.back()) ragged();
    for (size_t column = 0; column < row.cells.size(); ++column) {
      if (row.cells[column].empty()) continue;
      if (column >= header.cells.size()) ragged();
      if (header.cells[column].empty())
        refuse_line(row.line, fmt::format("has a value in column {}, which has no name; name it or remove it",
                                          column + 1));
    }
  }
  return columns;
}

std::optional<double> seconds_in(const CsvRow& row, size_t column) {
  const std::string& cell = row.cells[column];
  if (cell.empty()) return std::nullopt;
  const std::optional<double> ms = to_double(cell.starts_with('+') ? cell.substr(1) : cell);
  if (!ms || *ms / 1000 <= 0) {
    refuse_line(row.line,
                fmt::format("has the time {}; write a number above 0 such as 1.25, with a point and no "
                            "unit, or nothing for a combination that failed",
                            cell_shown(cell)));
  }
  return *ms / 1000;
}

// Numbers rise, and words follow them, so that the order of the rows does not change a search.
Axis axis_in(const std::vector<CsvRow>& rows, size_t column, std::vector<Point>& points) {
  using Key = std::pair<double, std::string_view>;
  const auto key = [&](size_t row) {
    const std::string& cell = rows[row].cells[column];
    return Key(to_double(cell).value_or(HUGE_VAL), cell);
  };
  std::map<Key, uint32_t> places;
  for (size_t row = 1; row < rows.size(); ++row) places.try_emplace(key(row));
  Axis axis{rows.front().cells[column]};
  for (auto& [value, place] : places) {
    place = static_cast<uint32_t>(axis.values.size());
    axis.values.emplace_back(value.second);
  }
  for (size_t row = 1; row < rows.size(); ++row) points[row - 1].push_back(places.at(key(row)));
  return axis;
}

RecordedSpace recorded_space_of(const std::vector<CsvRow>& rows) {
  if (rows.size() < 2) throw UsageError("there is no row below the header; add one for each combination");
  std::vector<Axis> axes;
  std::vector<Point> points(rows.size() - 1);
  std::optional<size_t> time_column;
  for (const size_t column : named_columns(rows)) {
    if (names_time(rows.front().cells[column])) {
      time_column = column;
    } else {
      axes.push_back(axis_in(rows, column, points));
    }
  }
  if (!time_column || axes.empty())
    refuse_line(rows.front().line, "needs a macro and ms as columns of their own, as in TILE,WIDTH,ms");

  RecordedSpace recorded{Space::of_points(std::move(axes), points)};
  recorded.seconds.resize(recorded.space.size());
  std::vector<size_t> lines(recorded.space.size());
  for (size_t row = 1; row < rows.size(); ++row) {
    const uint64_t number = *recorded.space.find(points[row - 1]);
    recorded.seconds[number] = seconds_in(rows[row], *time_column);
    if (lines[number] != 0)
      refuse_line(rows[row].line,
                  fmt::format("repeats the macros of line {}; keep one of them", lines[number]));
    lines[number] = rows[row].line;
  }
  if (std::none_of(recorded.seconds.begin(), recorded.seconds.end(),
                   [](auto& time) { return time.has_value(); }))
    throw UsageError("no row has a time, so there is nothing to find; fill in the ms column");
  return recorded;
}

}  // namespace

RecordedSpace read_recorded_space(const std::string& path) {
  std::optional<std::string> text = as_utf8(read_file(path, 64 * MiB));
  try {
    if (!text || text->find('\0') != std::string::npos)
      throw UsageError("it is not text; save it as CSV in UTF-8");
    if (text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
    replace_all(*text, "\r\n", "\n");
    replace_all(*text, "\r", "\n");
    return recorded_space_of(csv_rows(*text));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("cannot replay '{}': {}", printable(path), error.what()));
  }
}

}  // namespace clsweep
