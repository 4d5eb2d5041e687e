#include "reference/scale.hpp"

#include "workloads/common/elementwise.hpp"

namespace clsweep {

Workload declare_scale() {
  return {.name = "scale",
          .group = Group::memory,
          .summary = "c[i] = s * a[i]",
          .role = Role::memory,
          .accesses = 2,
          .ops = 1,
          .forms = streaming_forms,
          .job = Elementwise<reference::Scale, 1, ScalarArgument::three>::job};
}

}  // namespace clsweep
