#include "cli/grid.hpp"

#include <algorithm>
#include <cmath>

#include "cli/picture.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

PictureFormat picture_format_of(const std::string& name) {
  return lower(name).ends_with(".ppm")   ? PictureFormat::ppm
         : lower(name).ends_with(".pgm") ? PictureFormat::pgm
                                         : PictureFormat::png;
}

uint64_t picture_width(const CellGrid& grid) {
  return grid.cells.size() % grid.row_length == 0 ? grid.row_length : grid.cells.size();
}

}  // namespace

std::string grid_text(const CellGrid& grid) {
  std::string text;
  for (size_t at = 0; at < grid.cells.size(); ++at) {
    if (at > 0 && grid.layer_length > 0 && at % grid.layer_length == 0) text += '\n';
    text += grid.cells[at] + ((at + 1) % grid.row_length == 0 || at + 1 == grid.cells.size() ? "\n" : " ");
  }
  return text;
}

std::string grid_file(const std::string& name, const CellGrid& grid, Black black) {
  if (lower(name).ends_with(".txt")) return grid_text(grid);
  std::vector<double> values(grid.cells.size());
  std::transform(grid.cells.begin(), grid.cells.end(), values.begin(), [&](const std::string& cell) {
    return to_double(cell).value_or(black == Black::greatest ? 0 : std::nan(""));
  });
  return black == Black::greatest ? picture_of(values, picture_width(grid), picture_format_of(name))
                                  : heat_map_of(values, picture_width(grid), picture_format_of(name));
}

std::string colour_file(const std::string& name, const CellGrid& grid, double full) {
  std::vector<double> channels;
  for (const std::string& cell : grid.cells) {
    std::vector<std::string> values = split(cell == "." ? "" : cell.substr(1, cell.size() - 2));
    values.resize(3);
    for (const std::string& value : values) channels.push_back(std::max(to_double(value).value_or(0), 0.0));
  }
  full = std::max(full, *std::max_element(channels.begin(), channels.end()));
  for (double& channel : channels) channel /= full;
  return colour_picture_of(channels, picture_width(grid), picture_format_of(name));
}

}  // namespace clsweep
