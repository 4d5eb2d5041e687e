#pragma once

#include <string>
#include <vector>

namespace clsweep {

// Pads cells such as "338x ±4% faster" and "2.32 ms", so that their decimal points and the words after them
// line up. A cell that does not start with a number stays as it is.
void align_figures(std::vector<std::string>& cells);

}  // namespace clsweep
