#include "reference/index.hpp"

#include "workloads/common/elementwise.hpp"

namespace clsweep {

Workload declare_index() {
  return {.name = "index",
          .group = Group::basic,
          .summary = "out[i] = i, the global id",
          .coverage = {.rank = 20},
          .types = {Type::i32, Type::f32, Type::f64},
          .accesses = 1,
          .ops = 0,
          .forms = streaming_forms,
          .job = Elementwise<reference::Index, 0>::job};
}

}  // namespace clsweep
