// Made-up devices and results.
#pragma once

#include <numeric>

#include "model/result.hpp"

namespace clsweep::samples {

inline DeviceInfo device(std::string id, Kind kind) {
  return {.id = std::move(id),
          .kind = kind,
          .name = kind == Kind::gpu ? "Example H100" : "Example CPU",
          .compute_units = kind == Kind::gpu      ? 132U
                           : kind == Kind::serial ? 1U
                                                  : 8U,
          .memory_bytes = 64 * GiB,
          .max_alloc_bytes = 16 * GiB,
          .local_memory_bytes = 48 * KiB,
          .max_work_group_size = 1024,
          .max_work_item_sizes = {1024, 1024, 64},
          .fp64 = true,
          .cache_bytes = 32 * MiB};
}

inline std::vector<DeviceInfo> machine() {
  return {device("cl0.0", Kind::cpu_opencl), device("cl1.0", Kind::gpu), device("openmp", Kind::openmp),
          device("serial", Kind::serial)};
}

// An ok case whose interval is `spread` on either side.
inline Result result(std::string workload, std::string on, Extent size, Extent local, double seconds,
                     double spread = 0.002) {
  Result made{.spec = {.workload = std::move(workload),
                       .device = std::move(on),
                       .size = std::move(size),
                       .local = std::move(local)}};
  made.spec.name = case_name(made.spec, true);
  made.check = Check::verified;
  made.bytes = 12 * count_of(made.spec.size);
  made.timer = Timer::event;
  const double low = seconds * (1 - spread);
  const double high = seconds * (1 + spread);
  made.seconds = estimate({low, seconds, seconds, seconds, seconds, high});
  made.wall_seconds = seconds;
  return made;
}

// The same case with these times, one sample in each block, from round `first` on and over half a minute.
inline Result in_blocks(Result made, const std::vector<double>& times, uint64_t first = 1) {
  made.seconds = estimate(times);
  made.wall_seconds = made.seconds->median;
  made.blocks = {std::vector<uint64_t>(times.size()), times, times, 30};
  std::iota(made.blocks->rounds.begin(), made.blocks->rounds.end(), first);
  return made;
}

}  // namespace clsweep::samples
