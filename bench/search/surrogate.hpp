// A Gaussian process over the ranks of the costs, which learns how much each feature matters.
#pragma once

#include <memory>

#include "search/space.hpp"

namespace clsweep {

struct Ranked {
  Point point;
  double rank = 0;  // the share of all trials that did better: more than 0, less than 1
};

class Surrogate {
 public:
  explicit Surrogate(const std::vector<Axis>& axes);
  ~Surrogate();

  // Takes time with the cube of the points. The pending ones are believed to turn out as predicted, which
  // makes their surroundings less worth trying.
  void learn(const std::vector<Ranked>& known, const std::vector<Point>& pending);

  // For each point, by how much it is expected to improve on the best. Only after `learn`.
  [[nodiscard]] std::vector<double> promise(const std::vector<Point>& points) const;

 private:
  struct Process;
  std::unique_ptr<Process> process_;
};

}  // namespace clsweep
