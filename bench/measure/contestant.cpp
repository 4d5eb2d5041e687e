#include "measure/contestant.hpp"

#include "core/errors.hpp"

namespace clsweep {

Contestant::Contestant(const Arena& arena, const Case& spec, Form form, Extent offset)
    : arena_(arena), form_(std::move(form)), cold_(spec.cold()) {
  if (spec.type == Type::f64 && !arena.device.fp64) {
    throw Unsupported("The device lacks fp64: it does not list cl_khr_fp64.");
  }
  uint64_t steps = arena.workload.steps;
  if (steps > 0) {
    // A display's watchdog kills long launches, so a short one is timed first and the steps are halved to
    // fit.
    constexpr double longest_launch_seconds = 0.06;
    const uint64_t few = std::max<uint64_t>(steps / 256, 2);
    uint64_t tried = few;
    double seconds = 0;
    for (;; tried *= 8) {
      build(spec, tried, offset);
      if (tried == few) launcher_->launch(1);
      seconds = launcher_->launch(2).fastest_wall;
      if (seconds > longest_launch_seconds / 32 || tried * 8 > steps) break;
    }
    while (steps > 2 &&
           seconds * static_cast<double>(steps) > longest_launch_seconds * static_cast<double>(tried)) {
      steps /= 2;
    }
  }
  build(spec, steps, offset);
}

void Contestant::build(const Case& spec, uint64_t steps, const Extent& offset) {
  launcher_.reset();
  const Request request{spec, arena_.device, form_, arena_.sampling.seed, steps, offset};
  job_ = std::make_unique<Job>(arena_.workload.job(arena_.workload, request));
  const uint64_t eviction_bytes = cold_ && arena_.device.is_cpu() ? 4 * arena_.device.cache_bytes : 0;
  require_fit(*job_, arena_.device,
              arena_.free_host_bytes - std::min(eviction_bytes, arena_.free_host_bytes));
  launcher_ = arena_.executor.prepare(*job_);
}

Timing Contestant::launch(uint64_t count) {
  if (!cold_) return launcher_->launch(count);
  Timing timing;
  while (timing.launches < count) {
    arena_.executor.evict_caches(2 * arena_.device.cache_bytes);
    timing += launcher_->launch(1);
  }
  return timing;
}

}  // namespace clsweep
