// Faults in building programs, and in what a kernel says about itself.
#include <map>

#include "rules.h"

namespace fault_layer {
namespace {

// What the compiler "said" about the programs whose build was made to fail.
std::map<cl_program, std::string> false_logs;

// A compiler for a device without the type refuses programs that ask for it.
std::string missing_type(cl_device_id device, std::string_view options) {
  if (trait("no_fp64", device) && options.find("double") != options.npos) return "double";
  if (trait("no_fp16", device) && options.find("half") != options.npos) return "half";
  return {};
}

cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char** texts,
                                      const size_t* lengths, cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source += lengths && lengths[i] ? std::string_view(texts[i], lengths[i]) : std::string_view(texts[i]);
  }
  const Strikes strikes({.at = "source", .device = device_name(context), .kernel = source});
  if (const Rule* rule = strikes.find("replace")) source = rule->text;
  if (const Rule* rule = strikes.find("prepend")) source = rule->text + "\n" + source;
  const char* text = source.c_str();
  return driver->clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                         void(CL_CALLBACK* notify)(cl_program, void*), void* user_data) {
  cl_device_id device = nullptr;
  if (count > 0) {
    device = devices[0];
  } else {
    driver->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, nullptr);
  }
  const Strikes strikes({.at = "build",
                         .device = device_name(device),
                         .kernel = real_text(driver->clGetProgramInfo, program, CL_PROGRAM_SOURCE)});
  false_logs.erase(program);  // The handle may have been another program's.
  if (strikes.error()) return strikes.error();
  if (const Rule* rule = strikes.find("fail_build")) false_logs[program] = rule->text;
  if (const std::string type = missing_type(device, options ? options : ""); !type.empty()) {
    false_logs[program] = "error: use of type '" + type + "' is not supported";
  }
  if (false_logs.contains(program)) return CL_BUILD_PROGRAM_FAILURE;
  return driver->clBuildProgram(program, count, devices, options, notify, user_data);
}

cl_int CL_API_CALL describe_build(cl_program program, cl_device_id device, cl_program_build_info query,
                                  size_t size, void* value, size_t* size_ret) {
  if (const auto log = false_logs.find(program); log != false_logs.end()) {
    if (query == CL_PROGRAM_BUILD_LOG) return answer(log->second + '\0', size, value, size_ret);
    if (query == CL_PROGRAM_BUILD_STATUS) {
      return answer(bytes_of<cl_build_status>(CL_BUILD_ERROR), size, value, size_ret);
    }
  }
  return driver->clGetProgramBuildInfo(program, device, query, size, value, size_ret);
}

cl_int CL_API_CALL describe_work_group(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query,
                                       size_t size, void* value, size_t* size_ret) {
  if (const Rule* rule = trait("group_limit", device); rule && query == CL_KERNEL_WORK_GROUP_SIZE) {
    return answer(bytes_of<size_t>(rule->value), size, value, size_ret);
  }
  return driver->clGetKernelWorkGroupInfo(kernel, device, query, size, value, size_ret);
}

}  // namespace

void hook_programs(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = create_program;
  table.clBuildProgram = build;
  table.clGetProgramBuildInfo = describe_build;
  table.clGetKernelWorkGroupInfo = describe_work_group;
}

}  // namespace fault_layer
