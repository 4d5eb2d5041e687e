// What `show` makes of an array's cells: text in rows, or a picture.
#pragma once

#include <string>
#include <vector>

#include "model/extent.hpp"

namespace clsweep {

// Of one array.
constexpr uint64_t most_shown = 16 * MiB;

struct CellGrid {
  std::vector<std::string> cells;
  uint64_t row_length = 0;
  uint64_t layer_length = 0;  // in 3D, the cells after which an empty line follows
};

std::string grid_text(const CellGrid& grid);

// The text for a name that ends in .txt, and otherwise a picture. What is black there is the greatest value
// of a workload, as the Mandelbrot set is drawn, or the dots, NaNs and infinities of a user's kernel.
enum class Black { greatest, no_number };
std::string grid_file(const std::string& name, const CellGrid& grid, Black black);

// For cells of 3 or 4 values, of which the first three are red, green and blue. `full` is the value of full
// brightness, unless a larger one occurs.
std::string colour_file(const std::string& name, const CellGrid& grid, double full);

}  // namespace clsweep
