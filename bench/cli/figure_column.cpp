#include "cli/figure_column.hpp"

#include <algorithm>

#include "model/text.hpp"
#include "platform/wrapping.hpp"

namespace clsweep {
namespace {

// A number, cut where its decimal point is or would be, or the words between two numbers.
struct FigurePart {
  std::string whole;
  std::string rest;
};

std::vector<FigurePart> figure_parts(const std::string& cell) {
  std::vector<FigurePart> parts;
  for (const std::string& word : split(cell, ' ')) {
    const size_t digit = word.find_first_not_of("~±(");
    const size_t point = std::min(word.find_first_not_of("0123456789", digit), word.size());
    if (digit < point) {
      parts.push_back({word.substr(0, point), word.substr(point)});
    } else if (parts.empty()) {
      break;
    } else if (parts.back().whole.empty()) {
      parts.back().rest += " " + word;
    } else {
      parts.push_back({"", word});
    }
  }
  return parts;
}

}  // namespace

void align_figures(std::vector<std::string>& cells) {
  std::vector<std::pair<size_t, size_t>> widths;
  for (const std::string& cell : cells) {
    const std::vector<FigurePart> parts = figure_parts(cell);
    widths.resize(std::max(widths.size(), parts.size()));
    for (size_t k = 0; k < parts.size(); ++k) {
      widths[k] = {std::max(widths[k].first, display_width(parts[k].whole)),
                   std::max(widths[k].second, display_width(parts[k].rest))};
    }
  }
  for (std::string& cell : cells) {
    std::vector<FigurePart> parts = figure_parts(cell);
    if (parts.empty()) continue;
    parts.resize(widths.size());
    cell.clear();
    for (size_t k = 0; k < parts.size(); ++k) {
      const auto& [whole, rest] = parts[k];
      cell.append((k > 0 ? 1 : 0) + widths[k].first - display_width(whole), ' ').append(whole).append(rest);
      cell.append(widths[k].second - display_width(rest), ' ');
    }
  }
}

}  // namespace clsweep
