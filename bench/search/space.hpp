// The combinations that a search may try: one value from each axis, as far as the conditions allow.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "model/workload.hpp"

namespace clsweep {

// Of the axes that conditions tie together, since each of their combinations may have to be looked at.
constexpr uint64_t max_combinations = 100'000'000;

// For each axis, the place of a value among its values.
using Point = std::vector<uint32_t>;

struct Condition {
  std::vector<size_t> axes;  // the only ones that `holds` reads
  std::function<bool(const Point&)> holds;
};

class Space {
 public:
  // Throws a UsageError if the conditions tie more than max_combinations together.
  Space(std::vector<Axis> axes, const std::vector<Condition>& conditions);
  // Of exactly these points, which may come in any order and more than once.
  static Space of_points(std::vector<Axis> axes, const std::vector<Point>& points);

  // With one more axis, which no condition reads.
  [[nodiscard]] Space with(Axis axis) const;

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  // Before the conditions, and after them.
  [[nodiscard]] double combinations() const;
  [[nodiscard]] uint64_t size() const;
  // The points are numbered from 0.
  [[nodiscard]] Point at(uint64_t number) const;
  [[nodiscard]] std::optional<uint64_t> find(const Point& point) const;
  [[nodiscard]] Params params_of(const Point& point) const;

 private:
  Space() = default;
  [[nodiscard]] uint64_t count_on(const std::vector<size_t>& axes) const;
  [[nodiscard]] uint64_t code_of(const Point& point, const std::vector<size_t>& axes) const;
  void decode(uint64_t code, const std::vector<size_t>& axes, Point& point) const;

  std::vector<Axis> axes_;
  // Only the combinations of the tied axes are stored, as sorted numbers with a digit for each axis.
  std::vector<size_t> tied_;
  std::vector<size_t> free_;
  std::shared_ptr<const std::vector<uint64_t>> codes_;
};

}  // namespace clsweep
