#include "model/extent.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace clsweep {

uint64_t count_of(const Extent& extent) {
  uint64_t count = 1;
  for (const uint64_t side : extent) count *= side;
  return count;
}

std::string extent_text(const Extent& extent) { return fmt::format("{}", fmt::join(extent, "x")); }

std::string short_extent_text(const Extent& extent) {
  if (extent.size() == 1) {
    for (const auto& [unit, suffix] : {std::pair{GiB, "G"}, {MiB, "M"}, {KiB, "K"}}) {
      if (extent[0] % unit == 0) return fmt::format("{}{}", extent[0] / unit, suffix);
    }
  }
  return extent_text(extent);
}

Extent reshaped(const Extent& extent, size_t dimensions) {
  if (extent.size() == dimensions) return extent;
  const uint64_t count = count_of(extent);
  if (dimensions == 1) return {count};
  const double root = std::pow(static_cast<double>(count), 1.0 / static_cast<double>(dimensions));
  auto last = static_cast<uint64_t>(root + 1e-6);
  while (count % last != 0) --last;
  Extent result = reshaped({count / last}, dimensions - 1);
  result.push_back(last);
  return result;
}

Extent padded(const Extent& range, const Extent& local) {
  Extent result = range;
  for (size_t d = 0; d < local.size(); ++d) result[d] = ceil_div(range[d], local[d]) * local[d];
  return result;
}

}  // namespace clsweep
