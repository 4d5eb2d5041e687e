#include "reference/add.hpp"

#include "workloads/common/elementwise.hpp"

namespace clsweep {

Workload declare_add() {
  return {.name = "add",
          .group = Group::memory,
          .summary = "c[i] = a[i] + b[i]",
          .role = Role::memory,
          .accesses = 3,
          .ops = 1,
          .forms = streaming_forms,
          .job = Elementwise<reference::Add, 2>::job};
}

}  // namespace clsweep
