#include "backends/opencl/session.hpp"

#include <fmt/format.h>

#include "backends/opencl/finding.hpp"
#include "model/text.hpp"

namespace clsweep::opencl {
namespace {

cl::NDRange range_of(const Extent& extent) {
  const std::vector<size_t> sides(extent.begin(), extent.end());
  if (sides.empty()) return cl::NullRange;
  if (sides.size() == 1) return {sides[0]};
  return sides.size() == 2 ? cl::NDRange(sides[0], sides[1]) : cl::NDRange(sides[0], sides[1], sides[2]);
}

// Zero if the driver has no times to give.
double event_seconds(const cl::Event& event) {
  std::array<cl_ulong, 2> stamps{};
  for (const size_t k : {0, 1}) {
    const cl_profiling_info what = k == 0 ? CL_PROFILING_COMMAND_START : CL_PROFILING_COMMAND_END;
    if (clGetEventProfilingInfo(event(), what, sizeof stamps[k], &stamps[k], nullptr) != CL_SUCCESS) return 0;
  }
  return stamps[1] > stamps[0] ? static_cast<double>(stamps[1] - stamps[0]) * 1e-9 : 0;
}

cl::CommandQueue profiling_queue(const cl::Context& context, const cl::Device& device) {
  try {
    return {context, device, CL_QUEUE_PROFILING_ENABLE};
  } catch (const cl::Error& error) {
    if (error.err() != CL_INVALID_QUEUE_PROPERTIES) throw;
    return {context, device};
  }
}

// NVIDIA's program binaries are PTX text, which names its target in one line.
std::string retargeted(const cl::Program& program, const std::string& target) {
  const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
  std::string ptx(binary.begin(), binary.end());
  constexpr std::string_view directive = "\n.target ";
  const size_t line = ptx.find(directive);
  if (line == std::string::npos) throw BuildFailure("The driver's binary is not PTX text.");
  const size_t name = line + directive.size();
  ptx.replace(name, ptx.find_first_of(", \n", name) - name, target);
  replace_all(ptx, "//>", "");
  return ptx;
}

}  // namespace

Session::Session(const DeviceInfo& described)
    : info(described),
      device(find_device(described)),
      context(device),
      queue(profiling_queue(context, device)),
      plain_queue(context, device) {}

const cl::Program& Session::program(const std::string& source, const std::string& options) {
  return built(builds_[{source, options, ""}], options, [&] { return cl::Program(context, source); });
}

const cl::Program& Session::program(const Kernel& kernel) {
  const cl::Program& compiled = program(kernel.source, kernel.build_options);
  if (kernel.ptx_target.empty()) return compiled;
  return built(builds_[{kernel.source, kernel.build_options, kernel.ptx_target}], "", [&] {
    const std::string ptx = retargeted(compiled, kernel.ptx_target);
    return cl::Program(context, {device}, cl::Program::Binaries{{ptx.begin(), ptx.end()}});
  });
}

const cl::Program& Session::built(Build& build, const std::string& options,
                                  const std::function<cl::Program()>& make) {
  if (build.program() == nullptr) {
    build.program = make();
    const cl_int status = clBuildProgram(build.program(), 1, &device(), options.c_str(), nullptr, nullptr);
    if (status != CL_SUCCESS) {
      const std::string log = trim(build.program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
      build.failure =
          fmt::format("{}. The build log:\n{}", describe(cl::Error(status, "clBuildProgram")), log);
    }
  }
  if (build.failure) throw BuildFailure(*build.failure);
  return build.program;
}

const cl::CommandQueue& Session::second_queue() {
  if (second_queue_() == nullptr) second_queue_ = cl::CommandQueue(context, device);
  return second_queue_;
}

void Session::enqueue(const cl::CommandQueue& on, const cl::Kernel& kernel, const Kernel& range,
                      cl::Event* event) {
  on.enqueueNDRangeKernel(kernel, range_of(range.offset), range_of(range.global), range_of(range.local),
                          nullptr, event);
}

Timing Session::timed_launch(const cl::Kernel& kernel, const Kernel& range) const {
  cl::Event event;
  const Stopwatch watch;
  enqueue(queue, kernel, range, &event);
  event.wait();
  const double wall = watch.seconds();
  return Timing::of_launch(wall, event_seconds(event));
}

}  // namespace clsweep::opencl
