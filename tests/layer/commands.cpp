// Faults in launches, buffers and transfers, and in the times of their events.
// The tables here need no lock: a clsweep worker calls OpenCL from one thread.
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <thread>
#include <vector>

#include "rules.h"

namespace fault_layer {
namespace {

std::map<cl_mem, cl_mem_flags> flags_of_buffer;

// By argument: first those that a kernel only writes, then those that it reads too.
std::map<cl_kernel, std::map<std::pair<bool, cl_uint>, cl_mem>> outputs_of_kernel;
std::map<cl_event, const Rule*> false_clocks;
std::map<void*, std::string> left_by_read;  // The first bytes of the last read to each address.
cl_kernel last_command_kernel = nullptr;    // Null when the last command was not a launch.

// The last three arguments of every clEnqueue call.
struct Events {
  cl_uint wait_count;
  const cl_event* wait_list;
  cl_event* done;
};

// What all commands share: they may be refused, be accepted and never run, or carry false times.
cl_int enqueue(cl_command_queue queue, const Strikes& strikes, const Events& events,
               const std::function<cl_int()>& real_command) {
  last_command_kernel = nullptr;
  if (strikes.error()) return strikes.error();
  const cl_int status = strikes.find("skip") ? driver->clEnqueueMarkerWithWaitList(
                                                   queue, events.wait_count, events.wait_list, events.done)
                                             : real_command();
  if (status == CL_SUCCESS && events.done) false_clocks[*events.done] = strikes.find("clock");
  return status;
}

void flip_bit(cl_command_queue queue, cl_mem buffer, size_t bit) {
  unsigned char byte = 0;
  if (driver->clEnqueueReadBuffer(queue, buffer, CL_TRUE, bit / 8, 1, &byte, 0, nullptr, nullptr)) return;
  byte ^= 1U << (bit % 8);
  driver->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, bit / 8, 1, &byte, 0, nullptr, nullptr);
}

void stick_bit(cl_command_queue queue, cl_mem buffer, size_t bit) {
  unsigned char byte = 0;
  if (driver->clEnqueueReadBuffer(queue, buffer, CL_TRUE, bit / 8, 1, &byte, 0, nullptr, nullptr)) return;
  if ((byte >> (bit % 8) & 1U) != 0) flip_bit(queue, buffer, bit);
}

cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                                 cl_int* status) {
  const Strikes strikes({.at = "allocate", .device = device_name(context), .amount = bytes});
  if (strikes.error()) {
    if (status) *status = strikes.error();
    return nullptr;
  }
  if (const Rule* rule = strikes.find("refuse_buffers_above"); rule && bytes > size_t(rule->value)) {
    if (status) *status = CL_INVALID_BUFFER_SIZE;
    return nullptr;
  }
  cl_mem buffer = driver->clCreateBuffer(context, flags, bytes, host, status);
  flags_of_buffer[buffer] = flags;
  return buffer;
}

cl_kernel CL_API_CALL create_kernel(cl_program program, const char* name, cl_int* status) {
  cl_kernel kernel = driver->clCreateKernel(program, name, status);
  outputs_of_kernel.erase(kernel);
  return kernel;
}

cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  for (const bool reads : {false, true}) outputs_of_kernel[kernel].erase({reads, index});
  if (value && size == sizeof(cl_mem)) {
    cl_mem buffer = *static_cast<const cl_mem*>(value);
    const cl_mem_flags flags = flags_of_buffer.contains(buffer) ? flags_of_buffer[buffer] : 0;
    if (flags & (CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE))
      outputs_of_kernel[kernel][{(flags & CL_MEM_READ_WRITE) != 0, index}] = buffer;
  }
  return driver->clSetKernelArg(kernel, index, size, value);
}

uint64_t product(const size_t* extent, cl_uint dimensions) {
  return extent ? std::accumulate(extent, extent + dimensions, uint64_t{1}, std::multiplies()) : 0;
}

cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                          const size_t* global, const size_t* local, cl_uint wait_count,
                          const cl_event* wait_list, cl_event* done) {
  const Call call{.at = "launch",
                  .device = device_name(queue),
                  .kernel = real_text(driver->clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
                  .local = product(local, dimensions),
                  .amount = product(global, dimensions),
                  .repeated = kernel == last_command_kernel};
  const Strikes strikes(call);
  if (const Rule* rule = strikes.find("refuse_groups_above"); rule && call.local > uint64_t(rule->value)) {
    return rule->text == "resources" ? CL_OUT_OF_RESOURCES : CL_INVALID_WORK_GROUP_SIZE;
  }
  std::vector<size_t> range(global, global + dimensions);
  if (strikes.find("drop_group")) range.back() -= local ? local[dimensions - 1] : 1;
  const cl_int outcome = enqueue(queue, strikes, {wait_count, wait_list, done}, [&] {
    if (range.back() == 0) return driver->clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, done);
    if (strikes.find("half_speed")) {
      driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, range.data(), local, wait_count,
                                     wait_list, nullptr);
    }
    const cl_int status = driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, range.data(),
                                                         local, wait_count, wait_list, done);
    if (const Rule* rule = strikes.find("flip_bit"); rule && !outputs_of_kernel[kernel].empty()) {
      flip_bit(queue, outputs_of_kernel[kernel].begin()->second, rule->value);
    }
    if (const Rule* rule = strikes.find("stuck_bit")) {
      for (const auto& [argument, buffer] : outputs_of_kernel[kernel]) stick_bit(queue, buffer, rule->value);
    }
    return status;
  });
  last_command_kernel = kernel;
  return outcome;
}

cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                size_t bytes, const void* host, cl_uint wait_count, const cl_event* wait_list,
                                cl_event* done) {
  const Strikes strikes({.at = "write", .device = device_name(queue), .amount = bytes});
  return enqueue(queue, strikes, {wait_count, wait_list, done}, [&] {
    const cl_int status = driver->clEnqueueWriteBuffer(queue, buffer, blocking, offset, bytes, host,
                                                       wait_count, wait_list, done);
    if (const Rule* rule = strikes.find("flip_bit")) flip_bit(queue, buffer, offset * 8 + rule->value);
    return status;
  });
}

cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                               size_t bytes, void* host, cl_uint wait_count, const cl_event* wait_list,
                               cl_event* done) {
  const Strikes strikes({.at = "read", .device = device_name(queue), .amount = bytes});
  const Rule* flip = strikes.find("flip_bit");
  const Rule* cached = strikes.find("host_cache");
  const std::string_view start(static_cast<const char*>(host), std::min<size_t>(bytes, 64));
  if (cached && start != left_by_read[host])
    std::this_thread::sleep_for(std::chrono::milliseconds(cached->value));
  return enqueue(queue, strikes, {wait_count, wait_list, done}, [&] {
    const cl_int status = driver->clEnqueueReadBuffer(queue, buffer, flip || cached ? CL_TRUE : blocking,
                                                      offset, bytes, host, wait_count, wait_list, done);
    if (cached) left_by_read[host] = start;
    if (flip && size_t(flip->value / 8) < bytes) {
      static_cast<unsigned char*>(host)[flip->value / 8] ^= 1U << (flip->value % 8);
    }
    return status;
  });
}

cl_int CL_API_CALL fill_buffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                               size_t pattern_bytes, size_t offset, size_t bytes, cl_uint wait_count,
                               const cl_event* wait_list, cl_event* done) {
  const Strikes strikes({.at = "fill", .device = device_name(queue), .amount = bytes});
  return enqueue(queue, strikes, {wait_count, wait_list, done}, [&] {
    return driver->clEnqueueFillBuffer(queue, buffer, pattern, pattern_bytes, offset, bytes, wait_count,
                                       wait_list, done);
  });
}

void* CL_API_CALL map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                             size_t offset, size_t bytes, cl_uint wait_count, const cl_event* wait_list,
                             cl_event* done, cl_int* status) {
  const Strikes strikes({.at = "map", .device = device_name(queue), .amount = bytes});
  void* mapped = nullptr;
  const cl_int outcome = enqueue(queue, strikes, {wait_count, wait_list, done}, [&] {
    cl_int real_status = CL_SUCCESS;
    mapped = driver->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, bytes, wait_count, wait_list,
                                        done, &real_status);
    return real_status;
  });
  if (status) *status = outcome;
  return mapped;
}

// The whole clock is bent, not each event's span, so that times taken across a batch are false too.
cl_ulong false_time(std::string_view style, cl_ulong real, cl_profiling_info query, int64_t factor) {
  if (style == "reversed") return (cl_ulong{1} << 62) - real;
  if (style == "short") return real / factor;
  if (style == "long") return real * factor;
  if (style == "constant") return query;  // Consecutive query codes: every command took 1 ns.
  return 0;
}

cl_int CL_API_CALL event_time(cl_event event, cl_profiling_info query, size_t size, void* value,
                              size_t* size_ret) {
  const cl_int status = driver->clGetEventProfilingInfo(event, query, size, value, size_ret);
  const Rule* rule = false_clocks[event];
  if (status != CL_SUCCESS || !rule || !value) return status;
  if (rule->text == "unavailable") return CL_PROFILING_INFO_NOT_AVAILABLE;
  auto& nanoseconds = *static_cast<cl_ulong*>(value);
  nanoseconds = false_time(rule->text, nanoseconds, query, rule->value);
  return CL_SUCCESS;
}

}  // namespace

void hook_commands(cl_icd_dispatch& table) {
  table.clCreateBuffer = create_buffer;
  table.clCreateKernel = create_kernel;
  table.clSetKernelArg = set_argument;
  table.clEnqueueNDRangeKernel = launch;
  table.clEnqueueWriteBuffer = write_buffer;
  table.clEnqueueReadBuffer = read_buffer;
  table.clEnqueueFillBuffer = fill_buffer;
  table.clEnqueueMapBuffer = map_buffer;
  table.clGetEventProfilingInfo = event_time;
}

}  // namespace fault_layer
