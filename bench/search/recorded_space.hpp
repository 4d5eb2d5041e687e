// A space whose times were measured before, to try a search on.
#pragma once

#include <string>

#include "search/space.hpp"

namespace clsweep {

struct RecordedSpace {
  Space space;
  std::vector<std::optional<double>> seconds;  // by the points' numbers; nothing for one that failed
};

// From a CSV file with a column for each macro and one named ms. Throws a UsageError.
RecordedSpace read_recorded_space(const std::string& path);

}  // namespace clsweep
