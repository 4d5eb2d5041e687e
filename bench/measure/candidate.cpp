#include "measure/candidate.hpp"

#include <bit>

#include "model/errors.hpp"

namespace clsweep {

Candidate::Candidate(const Arena& arena, const Case& spec, Form form, const Extent& offset)
    : arena_(arena), form_(std::move(form)), cold_(spec.cold()) {
  if (spec.type == Type::f64 && !arena.device.fp64) {
    throw Unsupported("The device lacks fp64: it does not list cl_khr_fp64.");
  }
  // A display's watchdog kills long launches, so the steps grow from a few, each time by no more than the
  // last launch shows to be safe.
  constexpr double longest_launch_seconds = 0.06;
  const uint64_t wanted = arena.workload.steps;
  for (uint64_t steps = wanted == 0 ? 0 : std::max<uint64_t>(wanted / 256, 2);;) {
    build(spec, steps, offset);
    if (steps == wanted) return;
    const double room = longest_launch_seconds / launcher_->launch(2).fastest_wall;
    if (room < 2) return;
    steps = std::min(wanted, steps * std::bit_floor(static_cast<uint64_t>(std::min(room, 256.0))));
  }
}

void Candidate::build(const Case& spec, uint64_t steps, const Extent& offset) {
  launcher_.reset();
  const Request request{spec, arena_.device, form_, arena_.sampling.seed, steps, offset};
  job_ = std::make_unique<Job>(arena_.workload.job(arena_.workload, request));
  const uint64_t eviction_bytes = cold_ && arena_.device.is_cpu() ? 4 * arena_.device.cache_bytes : 0;
  require_fit(*job_, arena_.device,
              arena_.free_host_bytes - std::min(eviction_bytes, arena_.free_host_bytes));
  launcher_ = arena_.executor.prepare(*job_);
}

Timing Candidate::launch(uint64_t count) {
  if (!cold_) return launcher_->launch(count);
  Timing timing;
  while (timing.launches < count) {
    arena_.executor.evict_caches(2 * arena_.device.cache_bytes);
    timing += launcher_->launch(1);
  }
  return timing;
}

}  // namespace clsweep
