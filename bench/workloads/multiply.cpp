#include "reference/multiply.hpp"

#include "workloads/common/elementwise.hpp"

namespace clsweep {

Workload declare_multiply() {
  return {.name = "multiply",
          .group = Group::basic,
          .summary = "c[i] = a[i] * b[i]",
          .role = Role::memory,
          .coverage = {.rank = 10, .lead = true, .dense_curve = true, .tuned_types = {Type::i32, Type::f32}},
          .types = {Type::i32, Type::f32, Type::f64},
          .accesses = 3,
          .ops = 1,
          .forms = streaming_forms,
          .job = Elementwise<reference::Multiply, 2>::job};
}

}  // namespace clsweep
