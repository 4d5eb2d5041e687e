#pragma once

#include "backends/opencl/session.hpp"

namespace clsweep::opencl {

// Examines the device with kernels/probes.cl. See Executor for what each answer means.
class Probes {
 public:
  explicit Probes(Session& session);

  Overhead overhead();
  bool event_clock_holds();
  void evict_caches(uint64_t bytes);
  std::optional<uint64_t> measure_cache();

 private:
  Timing spin(cl_uint steps);

  // Reads the first `bytes` of the data over and over, `total_bytes` in all. Both are powers of two.
  Timing sweep(uint64_t bytes, uint64_t total_bytes);
  void allocate(uint64_t bytes);

  Session& session_;
  cl::Kernel spin_;
  cl::Kernel read_;
  cl::Buffer out_;
  cl::Buffer data_;
  cl_uint long_spin_ = 1 << 14;
};

}  // namespace clsweep::opencl
