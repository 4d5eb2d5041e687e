// A Gaussian process over the ranks of the costs, which learns how much each feature matters.
#pragma once

#include <memory>

#include "search/space.hpp"

namespace clsweep {

struct Lesson {
  Point point;
  std::optional<double> cost;  // nothing if it failed
};

class Surrogate {
 public:
  explicit Surrogate(const std::vector<Axis>& axes);
  ~Surrogate();

  // `known` has the cheapest first and the failures last, and takes time with its cube. The pending ones are
  // believed to turn out as predicted, which makes their surroundings less worth trying.
  void learn(const std::vector<Lesson>& known, const std::vector<Point>& pending);

  // For each point, by how much it is expected to improve on the best. Only after `learn`.
  [[nodiscard]] std::vector<double> promise(const std::vector<Point>& points) const;

 private:
  struct Process;
  std::unique_ptr<Process> process_;
};

}  // namespace clsweep
