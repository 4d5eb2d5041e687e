#pragma once

#include "backends/opencl/buffers.hpp"

namespace clsweep::opencl {

// A kernel step of a job, built and given the job's arguments.
class BoundKernel {
 public:
  BoundKernel(Session& session, Buffers& buffers, const Job& job, const Kernel& step);

  // Needed before every batch, since another job may have made a shared array grow.
  void bind_arguments();

  // Among other commands, on the queue without event times.
  void enqueue() const;
  [[nodiscard]] Timing timed_launch() const { return session_.timed_launch(kernel_, range_); }

  // Throws a CaseFailure if the error means that the driver refuses this range or local size.
  void explain(const cl::Error& error) const;

 private:
  Session& session_;
  Buffers& buffers_;
  const Job& job_;
  const Kernel& range_;
  cl::Kernel kernel_;
  std::map<cl_uint, cl::Sampler> samplers_;  // by argument, since a kernel does not keep them alive
};

}  // namespace clsweep::opencl
