#include "backends/opencl/bound_kernel.hpp"

#include <fmt/format.h>

#include "backends/opencl/description.hpp"
#include "model/signature.hpp"
#include "model/text.hpp"

namespace clsweep::opencl {
namespace {

// Whether the least arithmetic in the type compiles. Some drivers refuse a type as they build the program,
// others as they make the kernel.
bool compiles(Session& session, Type type, std::string_view extension = {}) {
  std::string source = "kernel void probe_arithmetic(global T* x) { x[0] = x[1] * x[2] + x[3]; }";
  if (!extension.empty()) source = fmt::format("#pragma OPENCL EXTENSION {} : enable\n{}", extension, source);
  try {
    const cl::Kernel kernel(session.program(source, fmt::format("-DT={}", info_of(type).opencl_name)),
                            "probe_arithmetic");
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

// Throws Unsupported if the job has arrays of an optional type which is itself what the compiler refuses.
void require_types(Session& session, const Job& job) {
  for (const Array* array : job.arrays()) {
    const Type type = array->type;
    if (type == Type::f16 || type == Type::f64) {
      const std::string feature = type == Type::f16 ? "fp16" : "fp64";
      const std::string extension = "cl_khr_" + feature;
      if (lists_extension(session.device, extension) || compiles(session, type, extension) ||
          !compiles(session, Type::f32))
        continue;
      throw Unsupported(fmt::format("The device lacks {}: it does not list {}, and {} does not compile.",
                                    feature, extension, info_of(type).opencl_name));
    }
    if (size_of(type) == 8 && !session.info.int64 && !compiles(session, type) && compiles(session, Type::f32))
      throw Unsupported("The device lacks 64-bit integers: it does not list cles_khr_int64.");
  }
}

// The driver's own spelling of a kernel's name.
std::string name_in(const cl::Program& program, const std::string& name) {
  const std::string names = program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
  for (const std::string& known : split(names.substr(0, names.find('\0')), ';')) {
    if (as_written(known) == name) return known;
  }
  return name;
}

cl::Kernel build(Session& session, const Job& job, const Kernel& kernel) {
  for (const Array* array : job.arrays()) {
    if (array->image) require_image_support(session, *array);
  }
  try {
    const cl::Program& program = session.program(kernel);
    return {program, name_in(program, kernel.name).c_str()};
  } catch (const std::exception& failure) {
    require_types(session, job);
    // The prelude's own #error.
    if (std::string_view(failure.what()).find("CLSWEEP_NO_STREAMING") != std::string_view::npos) {
      throw Unsupported("The compiler has no streaming stores.");
    }
    throw;
  }
}

cl_uint narrowed(const Scalar& count) {
  uint64_t value = 0;
  std::memcpy(&value, count.bytes.data(), sizeof value);
  // Ids run past the count, as far as the range is padded.
  if (value > INT32_MAX)
    throw Unsupported(fmt::format("The device lacks 64-bit integers, so it cannot count to {}.", value));
  return static_cast<cl_uint>(value);
}

}  // namespace

BoundKernel::BoundKernel(Session& session, Buffers& buffers, const Job& job, const Kernel& step)
    : session_(session), buffers_(buffers), job_(job), range_(step), kernel_(build(session, job, range_)) {
  bind_arguments();
  const uint64_t local_bytes = kernel_.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(session.device);
  if (local_bytes > session.info.local_memory_bytes) {
    throw Unsupported(
        fmt::format("A work-group needs {} bytes of local memory, but the device's limit is {}.", local_bytes,
                    session.info.local_memory_bytes));
  }
}

void BoundKernel::bind_arguments() {
  for (cl_uint index = 0; index < job_.arguments.size(); ++index) {
    const Argument& argument = job_.arguments[index];
    if (const auto* array = std::get_if<Array>(&argument)) {
      array->image ? kernel_.setArg(index, buffers_.image(*array).image())
                   : kernel_.setArg(index, buffers_.elements(*array));
    } else if (const auto* scalar = std::get_if<Scalar>(&argument)) {
      scalar->is_count && !session_.info.int64
          ? kernel_.setArg(index, narrowed(*scalar))
          : kernel_.setArg(index, scalar->bytes.size(), scalar->bytes.data());
    } else if (const auto* sampler = std::get_if<Sampler>(&argument)) {
      if (!samplers_.contains(index)) samplers_[index] = make_sampler(session_, *sampler);
      kernel_.setArg(index, samplers_[index]);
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
