#include "search/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "model/errors.hpp"

namespace clsweep {

Space::Space(std::vector<Axis> axes, const std::vector<Condition>& conditions) : axes_(std::move(axes)) {
  // Each condition is asked as soon as its axes have their values, and so rules out many points at once.
  std::vector<std::vector<const Condition*>> due(axes_.size() + 1);
  std::vector<const Condition*> waiting;
  waiting.reserve(conditions.size());
  for (const Condition& condition : conditions) waiting.push_back(&condition);
  const auto open_axes = [&](const Condition* condition) {
    return std::count_if(condition->axes.begin(), condition->axes.end(),
                         [&](size_t axis) { return !contains(tied_, axis); });
  };
  while (!waiting.empty()) {
    const auto next = std::min_element(waiting.begin(), waiting.end(),
                                       [&](auto* a, auto* b) { return open_axes(a) < open_axes(b); });
    for (const size_t axis : (*next)->axes) {
      if (!contains(tied_, axis)) tied_.push_back(axis);
    }
    due[tied_.size()].push_back(*next);
    waiting.erase(next);
  }
  double tied_count = 1;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    contains(tied_, axis) ? void(tied_count *= static_cast<double>(axes_[axis].values.size()))
                          : free_.push_back(axis);
  }
  if (tied_count > max_combinations) {
    throw UsageError(fmt::format(
        "the conditions tie {:.0f} combinations of macros and local size together, and the limit is 100 "
        "million; give fewer values",
        tied_count));
  }

  std::vector<uint64_t> codes;
  Point point(axes_.size());
  const auto descend = [&](const auto& self, size_t depth, uint64_t code) -> void {
    for (const Condition* condition : due[depth]) {
      if (!condition->holds(point)) return;
    }
    if (depth == tied_.size()) return codes.push_back(code);
    const size_t count = axes_[tied_[depth]].values.size();
    for (uint32_t& value = point[tied_[depth]] = 0; value < count; ++value)
      self(self, depth + 1, code * count + value);
  };
  descend(descend, 0, 0);
  codes_ = std::make_shared<const std::vector<uint64_t>>(std::move(codes));
}

Space Space::of_points(std::vector<Axis> axes, const std::vector<Point>& points) {
  Space space;
  space.axes_ = std::move(axes);
  if (space.combinations() > 0x1p63)
    throw UsageError("the values make more than 2^63 combinations; leave out columns that are not macros");
  space.tied_.resize(space.axes_.size());
  std::iota(space.tied_.begin(), space.tied_.end(), 0);
  std::vector<uint64_t> codes(points.size());
  std::transform(points.begin(), points.end(), codes.begin(),
                 [&](const Point& point) { return space.code_of(point, space.tied_); });
  std::sort(codes.begin(), codes.end());
  codes.erase(std::unique(codes.begin(), codes.end()), codes.end());
  space.codes_ = std::make_shared<const std::vector<uint64_t>>(std::move(codes));
  return space;
}

Space Space::with(Axis axis) const {
  Space wider = *this;
  wider.free_.push_back(axes_.size());
  wider.axes_.push_back(std::move(axis));
  return wider;
}

double Space::combinations() const {
  double count = 1;
  for (const Axis& axis : axes_) count *= static_cast<double>(axis.values.size());
  return count;
}

uint64_t Space::size() const { return codes_->size() * count_on(free_); }

Point Space::at(uint64_t number) const {
  Point point(axes_.size());
  const uint64_t free_count = count_on(free_);
  decode(codes_->at(number / free_count), tied_, point);
  decode(number % free_count, free_, point);
  return point;
}

std::optional<uint64_t> Space::find(const Point& point) const {
  const uint64_t code = code_of(point, tied_);
  const auto found = std::lower_bound(codes_->begin(), codes_->end(), code);
  if (found == codes_->end() || *found != code) return std::nullopt;
  return static_cast<uint64_t>(found - codes_->begin()) * count_on(free_) + code_of(point, free_);
}

Params Space::params_of(const Point& point) const {
  Params params;
  for (size_t axis = 0; axis < axes_.size(); ++axis)
    params[axes_[axis].name] = axes_[axis].values[point[axis]];
  return params;
}

uint64_t Space::count_on(const std::vector<size_t>& axes) const {
  uint64_t count = 1;
  for (const size_t axis : axes) count *= axes_[axis].values.size();
  return count;
}

uint64_t Space::code_of(const Point& point, const std::vector<size_t>& axes) const {
  uint64_t code = 0;
  for (const size_t axis : axes) code = code * axes_[axis].values.size() + point[axis];
  return code;
}

void Space::decode(uint64_t code, const std::vector<size_t>& axes, Point& point) const {
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    const uint64_t count = axes_[*axis].values.size();
    point[*axis] = static_cast<uint32_t>(code % count);
    code /= count;
  }
}

}  // namespace clsweep
