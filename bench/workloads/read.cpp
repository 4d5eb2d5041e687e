#include "reference/sum.hpp"
#include "workloads/common/reducing.hpp"

namespace clsweep {

Workload declare_read() {
  return {.name = "read",
          .group = Group::memory,
          .summary = "reads one array, adding it up so that every load counts",
          .groups = Groups::on_device,
          .accesses = 1,
          .ops = 1,
          .kernel_file = "sum",
          .kernel_name = "sum",
          .forms = reducing_forms,
          .job = Reducing<reference::Sum, 1>::job};
}

}  // namespace clsweep
