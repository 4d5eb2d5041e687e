#include "workloads/common/end_to_end.hpp"

#include "workloads/common/registry.hpp"

namespace clsweep {

Job end_to_end_job(const Workload& workload, const Request& request) {
  const Workload& twin = find_workload(built_in_workloads(), *workload.twin);
  Job job = twin.job(twin, request);
  job.timer = Timer::wall;
  auto uploads = 0;
  for (const Array* array : job.arrays()) {
    const bool down = array->is_output();
    Copy copy = copy_step(*array, down ? Copy::Direction::down : Copy::Direction::up, request.spec.params);
    copy.blocking = false;
    job.steps.insert(down ? job.steps.end() : job.steps.begin() + uploads++, copy);
  }
  return job;
}

}  // namespace clsweep
