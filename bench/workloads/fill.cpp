#include "reference/fill.hpp"

#include "workloads/common/elementwise.hpp"

namespace clsweep {

Workload declare_fill() {
  return {.name = "fill",
          .group = Group::basic,
          .summary = "out[i] = x, a scalar argument",
          .coverage = {.rank = 30},
          .types = {Type::i32, Type::f32, Type::f64},
          .accesses = 1,
          .ops = 0,
          .forms = streaming_forms,
          .job = Elementwise<reference::Fill, 0, ScalarArgument::random>::job};
}

}  // namespace clsweep
