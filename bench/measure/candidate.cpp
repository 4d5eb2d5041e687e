#include "measure/candidate.hpp"

#include <bit>

#include "model/errors.hpp"

namespace clsweep {

Candidate::Candidate(const Context& context, const Case& spec, Form form, const Extent& offset)
    : context_(context), form_(std::move(form)), cold_(spec.cold()) {
  if (spec.type == Type::f64 && !context.device.fp64) {
    throw Unsupported("The device lacks fp64: its driver declares no double precision.");
  }
  const uint64_t wanted = context.workload.steps;
  if (wanted == 0 || form_.steps > 0) {
    build(spec, offset);
    return;
  }
  // A display's watchdog kills long launches, so the steps grow from a few, each time by no more than the
  // last launch shows to be safe.
  // A CPU needs no long launch to reach its peak, and shorter ones leave time for more blocks.
  const double longest_launch_seconds =
      context.workload.longest_launch_seconds.value_or(context.device.is_cpu() ? 0.03 : 0.06);
  for (form_.steps = std::max<uint64_t>(wanted / 256, 2);;) {
    build(spec, offset);
    if (form_.steps == wanted) return;
    const double room = longest_launch_seconds / launcher_->launch(2).fastest_wall;
    if (room < 2) return;
    form_.steps =
        std::min(wanted, form_.steps * std::bit_floor(static_cast<uint64_t>(std::min(room, 256.0))));
  }
}

void Candidate::build(const Case& spec, const Extent& offset) {
  launcher_.reset();
  const Request request{
      spec, context_.device, form_, context_.sampling.seed, offset, context_.sampling.timeout_seconds};
  job_ = std::make_unique<Job>(context_.workload.job(context_.workload, request));
  require_fit(*job_, context_.device, context_.free_host_bytes, cold_);
  launcher_ = context_.workspace->prepare(*job_);
}

Timing Candidate::launch(uint64_t count) {
  if (!cold_) return launcher_->launch(count);
  Timing timing;
  while (timing.launches < count) {
    context_.executor.evict_caches(*job_, 2 * context_.device.cache_bytes);
    timing += launcher_->launch(1);
  }
  return timing;
}

}  // namespace clsweep
