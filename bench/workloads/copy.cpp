#include "reference/copy.hpp"

#include "workloads/common/elementwise.hpp"

namespace clsweep {

Workload declare_copy() {
  return {.name = "copy",
          .group = Group::memory,
          .summary = "c[i] = a[i]",
          .role = Role::memory,
          .accesses = 2,
          .ops = 0,
          .forms = streaming_forms,
          .job = Elementwise<reference::Copy, 1>::job};
}

}  // namespace clsweep
