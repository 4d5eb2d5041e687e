#include "backends/opencl/probes.hpp"

#include <bit>

#include "model/workload.hpp"
#include "reference/random.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep::opencl {

Probes::Probes(Session& session)
    : session_(session), out_(session.context, CL_MEM_WRITE_ONLY, sizeof(cl_uint)) {
  const cl::Program& program = session.program(std::string(kernel_file("probes")), "");
  spin_ = cl::Kernel(program, "probe_spin");
  read_ = cl::Kernel(program, "probe_read");
  spin_.setArg(0, out_);
  read_.setArg(1, out_);
}

Overhead Probes::overhead() {
  spin(0);
  std::vector<double> walls;
  const Stopwatch watch;
  while (walls.size() < 3 || (walls.size() < 21 && watch.seconds() < 0.005)) walls.push_back(spin(0).wall());
  return Overhead::of(walls);
}

Timing Probes::spin(cl_uint steps) {
  spin_.setArg(1, steps);
  return session_.timed_launch(spin_, {.global = {1}, .local = {1}});
}

bool Probes::event_clock_holds() {
  const double empty = overhead().typical;
  const double long_enough = std::clamp(100 * empty, 2e-3, 20e-3);
  Timing timing;
  for (int attempt = 0; attempt < 30; ++attempt) {
    timing += spin(long_spin_);
    if (timing.fastest_wall < long_enough) {
      long_spin_ = std::min(long_spin_ * 2, 1U << 26);
      timing = {};
    } else if (timing.launches >= 3 && clocks_agree(timing, 0.95, 2 * empty)) {
      return true;
    } else if (timing.launches == 10) {
      break;
    }
  }
  return false;
}

void Probes::allocate(uint64_t bytes) {
  if (data_() != nullptr && data_.getInfo<CL_MEM_SIZE>() >= bytes) return;
  data_ = cl::Buffer(session_.context, CL_MEM_READ_ONLY, bytes);
  // Random, since some GPUs compress constant data.
  std::vector<uint32_t> noise(std::min(bytes, 4 * MiB) / 4);
  for (uint32_t k = 0; k < noise.size(); ++k) noise[k] = reference::scramble(k);
  for (uint64_t at = 0; at < bytes; at += noise.size() * 4) {
    session_.queue.enqueueWriteBuffer(data_, CL_TRUE, at, noise.size() * 4, noise.data());
  }
}

Timing Probes::sweep(uint64_t bytes, uint64_t total_bytes) {
  constexpr uint64_t vector_bytes = 16;
  constexpr uint64_t vectors_per_item = 8;
  read_.setArg(0, data_);
  read_.setArg(2, static_cast<cl_uint>(bytes / vector_bytes - 1));
  const uint64_t limit = std::bit_floor(read_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(session_.device));
  const uint64_t admitted = default_shape(session_.info, 1)[0];
  return session_.timed_launch(read_, {.global = {total_bytes / vector_bytes / vectors_per_item},
                                       .local = {std::clamp<uint64_t>(limit, 1, admitted)}});
}

void Probes::evict_caches(uint64_t bytes) {
  bytes = std::min(std::bit_ceil(std::max(bytes, MiB)), std::bit_floor(session_.info.max_alloc_bytes));
  allocate(bytes);
  sweep(bytes, bytes);
}

// The first size at which reading over and over is as slow as it is for the largest: no cache holds that.
std::optional<uint64_t> Probes::measure_cache() {
  const DeviceInfo& info = session_.info;
  const uint64_t largest = std::bit_floor(memory_sizes(info, Type::i32, 1).peak * 4);
  // Inside the last cache, the bend would be that of a nearer one.
  if (largest < 4 * MiB || largest <= info.driver_cache_bytes) return std::nullopt;
  allocate(largest);
  const auto seconds_per_byte = [&](uint64_t bytes) {
    const uint64_t total = std::max(bytes, 2 * std::min(largest, bytes_to_fill(info)));
    Timing timing;
    while (timing.launches < 2 || (timing.launches < 4 && timing.total_wall < 0.05))
      timing += sweep(bytes, total);
    return timing.fastest_wall / static_cast<double>(total);
  };
  double from_memory = seconds_per_byte(largest);
  std::optional<uint64_t> bend;
  for (uint64_t bytes = largest / 2; bytes >= 256 * KiB; bytes /= 2) {
    const double to_beat = 1.2 * seconds_per_byte(bytes);
    // Timed again, since a slow spell during the largest would pass for a bend.
    if (to_beat < from_memory) from_memory = std::min(from_memory, seconds_per_byte(largest));
    if (to_beat >= from_memory) continue;
    bend = 2 * bytes;
    // Doubling would put memory out of the plan's reach. Two larger sizes have just run at its speed or,
    // where a buffer cannot be that large, the plan's figure has to be assumed.
    if (const uint64_t planned = info.planned_cache_bytes(); bytes <= planned && *bend > planned)
      bend = 2 * bytes < largest ? std::optional(planned) : std::nullopt;
    break;
  }
  data_ = {};
  return bend;
}

}  // namespace clsweep::opencl
