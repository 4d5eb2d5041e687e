// What a model may know of a point before it is tried: numbers read from its values, never from their names.
#pragma once

#include "search/space.hpp"

namespace clsweep {

struct Feature {
  size_t axis = 0;
  float weight = 0;  // how much a difference of 1 is thought to matter, until the trials tell
  // For each of the axis's values. Differences count up to 1, so whole numbers can stand for kinds.
  std::vector<float> levels;
};

struct Features {
  explicit Features(const std::vector<Axis>& axes);

  // How much slower than others a point is expected to be, in standard deviations.
  [[nodiscard]] float handicap(const Point& point) const;

  std::vector<Feature> all;
  std::vector<std::vector<float>> handicaps;  // for each axis and value
};

}  // namespace clsweep
