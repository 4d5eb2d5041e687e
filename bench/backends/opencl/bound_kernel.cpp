#include "backends/opencl/bound_kernel.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace clsweep::opencl {
namespace {

cl::Kernel build(Session& session, const Job& job, const Kernel& kernel) {
  try {
    return {session.program(kernel.source, kernel.build_options), kernel.name.c_str()};
  } catch (const std::exception& failure) {
    // Some drivers refuse half as they build the program, others as they make the kernel.
    const auto arrays = job.arrays();
    const bool half = std::any_of(arrays.begin(), arrays.end(), [](auto* a) { return a->type == Type::f16; });
    if (half && !session.info.fp16) {
      throw Unsupported("The device lacks fp16: it does not list cl_khr_fp16, and half does not compile.");
    }
    // The prelude's own #error.
    if (std::string_view(failure.what()).find("CLSWEEP_NO_STREAMING") != std::string_view::npos) {
      throw Unsupported("The compiler has no streaming stores.");
    }
    throw;
  }
}

}  // namespace

BoundKernel::BoundKernel(Session& session, Buffers& buffers, const Job& job, const Kernel& step)
    : session_(session), buffers_(buffers), job_(job), range_(step), kernel_(build(session, job, range_)) {
  bind_arguments();
  const uint64_t local_bytes = kernel_.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(session.device);
  if (local_bytes > session.info.local_memory_bytes) {
    throw Unsupported(fmt::format("A work-group needs {} of local memory, but the device's limit is {}.",
                                  bytes_text(local_bytes), bytes_text(session.info.local_memory_bytes)));
  }
}

void BoundKernel::bind_arguments() {
  for (cl_uint index = 0; index < job_.arguments.size(); ++index) {
    const Argument& argument = job_.arguments[index];
    if (const auto* array = std::get_if<Array>(&argument)) {
      kernel_.setArg(index, buffers_.elements(*array));
    } else if (const auto* scalar = std::get_if<Scalar>(&argument)) {
      kernel_.setArg(index, scalar->bytes.size(), scalar->bytes.data());
    } else {
      kernel_.setArg(index, cl::Local(std::get<LocalMemory>(argument).bytes));
    }
  }
}

void BoundKernel::enqueue() const { Session::enqueue(session_.plain_queue, kernel_, range_); }

// NVIDIA runs groups above the limit that it reports for a kernel, so they are tried, not refused.
void BoundKernel::explain(const cl::Error& error) const {
  if (error.err() == CL_INVALID_GLOBAL_WORK_SIZE && count_of(range_.global) > INT32_MAX) {
    throw Unsupported(
        fmt::format("The driver does not take a range of {} work-items.", extent_text(range_.global)));
  }
  const std::array refusals = {CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE, CL_OUT_OF_RESOURCES};
  if (!contains(refusals, error.err()) || range_.local.empty()) return;
  const uint64_t limit = kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(session_.device);
  if (count_of(range_.local) > limit) {
    throw GroupTooLarge(fmt::format("The local size {} is above this kernel's limit of {} work-items.",
                                    extent_text(range_.local), limit));
  }
}

}  // namespace clsweep::opencl
