#include "reference/dot.hpp"

#include "workloads/common/reducing.hpp"

namespace clsweep {

Workload declare_dot() {
  return {.name = "dot",
          .group = Group::memory,
          .summary = "the sum of a[i] * b[i]",
          .groups = Groups::on_device,
          .accesses = 2,
          .ops = 2,
          .kernel_name = "dot_product",
          .forms = reducing_forms,
          .job = Reducing<reference::Dot, 2>::job};
}

}  // namespace clsweep
