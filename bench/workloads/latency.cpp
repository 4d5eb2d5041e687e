#include "reference/fill.hpp"
#include "workloads/common/elementwise.hpp"

namespace clsweep {
namespace {

Job latency_job(const Workload& workload, const Request& request) {
  Job job = Elementwise<reference::Fill, 0, ScalarArgument::random>::job(workload, request);
  job.timer = Timer::wall;
  if (request.spec.params.at("mode") == "enqueued") job.queue_depth = 256;
  return job;
}

bool has_launches(const DeviceInfo& device, const Params& params) {
  return !device.is_host() || (device.kind == Kind::openmp && params.at("mode") == "round-trip");
}

}  // namespace

Workload declare_latency() {
  return {.name = "latency",
          .group = Group::transfer,
          .summary = "an empty launch: in a full queue, or waited for",
          .role = Role::latency,
          .role_params = {{"mode", "round-trip"}},
          .coverage = {.rank = 90, .params = {{"mode", "round-trip"}}},
          .types = {Type::i32},
          .groups = Groups::none,
          .axes = {{"mode", {"round-trip", "enqueued"}}},
          .sizes =
              [](const DeviceInfo&, Type, const Params&) {
                return SizeRange{1, 1, 1};
              },
          .offered = has_launches,
          .job = latency_job};
}

}  // namespace clsweep
