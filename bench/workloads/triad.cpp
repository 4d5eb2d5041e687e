#include "reference/triad.hpp"

#include "workloads/common/elementwise.hpp"

namespace clsweep {

Workload declare_triad() {
  return {.name = "triad",
          .group = Group::memory,
          .summary = "c[i] = a[i] + s * b[i]",
          .role = Role::memory,
          .coverage = {.rank = 50},
          .accesses = 3,
          .ops = 2,
          .forms = streaming_forms,
          .job = Elementwise<reference::Triad, 2, ScalarArgument::three>::job};
}

}  // namespace clsweep
