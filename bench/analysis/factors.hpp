// What varied among the trials of a search.
#pragma once

#include "model/result.hpp"

namespace clsweep {

struct Factor {
  std::string name;
  std::vector<std::string> values;  // ascending
  std::vector<uint64_t> counts;     // of the trials with each value
  std::vector<size_t> levels;       // for each trial, the index of its value
};

// The macros, and the local size unless it follows from them. Macros that always varied together are one
// factor, since nothing tells them apart.
std::vector<Factor> factors_of(const std::vector<const Result*>& trials);

}  // namespace clsweep
