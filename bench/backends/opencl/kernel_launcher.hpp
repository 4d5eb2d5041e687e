#pragma once

#include "backends/opencl/buffers.hpp"

namespace clsweep::opencl {

// Launches a job's kernel on arrays that stay on the device.
class KernelLauncher final : public Launcher {
 public:
  KernelLauncher(Session& session, Buffers& buffers, const Job& job);

  void reset() override;
  Timing launch(uint64_t count) override;
  void read(const Array& array, const PieceVisitor& visit) override;

  // For launches among other commands, on the queue without event times.
  void bind_arguments();
  void enqueue() const;

  // Throws GroupTooLarge if the driver refused a work-group above the kernel's own limit.
  void explain(const cl::Error& error) const;

 private:
  Session& session_;
  Buffers& buffers_;
  const Job& job_;
  const Kernel& range_;
  cl::Kernel kernel_;
};

}  // namespace clsweep::opencl
