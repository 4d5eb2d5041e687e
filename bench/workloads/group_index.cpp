#include "reference/group_index.hpp"

#include "workloads/common/building.hpp"

namespace clsweep {
namespace {

Job group_index_job(const Workload& workload, const Request& request) {
  const uint64_t width = request.spec.size[0];
  const Extent offset = request.offset.empty() ? Extent{0, 0} : request.offset;
  const reference::GroupIndex grid{width - offset[0], request.form.local[0], request.form.local[1]};

  // A global offset moves the range but not the group ids. Nothing is written before it.
  const Generator rows = generator_of_rows(width, [=](int32_t* out, uint64_t x, uint64_t y, uint64_t count) {
    const uint64_t before = std::max(x, offset[0]) - x;
    if (y < offset[1] || before >= count) return;
    grid.write_row(out + before, x + before - offset[0], y - offset[1], count - before);
  });

  Job job = begin_job(workload, request, host_loop(request, host_body_of(rows)));
  job.arguments = {output_array("out", Type::i32, request.count(), {rows}), Scalar::of(width),
                   Scalar::of(request.spec.size[1])};
  return job;
}

}  // namespace

Workload declare_group_index() {
  return {.name = "group_index",
          .group = Group::basic,
          .summary = "each work-item's number, counted group by group over a 2D range",
          .coverage = {.rank = 40},
          .types = {Type::i32},
          .dimensions = 2,
          .groups = Groups::always,
          .accesses = 1,
          .job = group_index_job};
}

}  // namespace clsweep
