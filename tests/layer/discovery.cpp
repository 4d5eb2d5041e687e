// Faults in listing platforms and devices, and devices that describe themselves differently.
#include <algorithm>
#include <optional>
#include <vector>

#include "rules.h"

namespace fault_layer {
namespace {

constexpr cl_device_info kBoardNameAmd = 0x4038;
constexpr cl_uint kVendorIdAmd = 0x1002;

template <typename Handle>
cl_int hand_over(std::vector<Handle> listed, const Strikes& strikes, cl_uint room, Handle* handles,
                 cl_uint* count) {
  if (strikes.find("reverse")) std::reverse(listed.begin(), listed.end());
  if (const Rule* rule = strikes.find("lose"); rule && size_t(rule->value) < listed.size()) {
    listed.erase(listed.begin() + rule->value);
  }
  if (handles) std::copy_n(listed.begin(), std::min<size_t>(room, listed.size()), handles);
  if (count) *count = static_cast<cl_uint>(listed.size());
  return CL_SUCCESS;
}

cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  const Strikes strikes({.at = "platforms"});
  if (strikes.error()) return strikes.error();
  cl_uint real_count = 0;
  if (const cl_int error = driver->clGetPlatformIDs(0, nullptr, &real_count)) return error;
  std::vector<cl_platform_id> listed(real_count);
  driver->clGetPlatformIDs(real_count, listed.data(), nullptr);
  return hand_over(listed, strikes, room, platforms, count);
}

cl_int CL_API_CALL list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                cl_device_id* devices, cl_uint* count) {
  const Strikes strikes(
      {.at = "devices", .device = real_text(driver->clGetPlatformInfo, platform, CL_PLATFORM_NAME)});
  if (strikes.error()) return strikes.error();
  cl_uint real_count = 0;
  if (const cl_int error = driver->clGetDeviceIDs(platform, type, 0, nullptr, &real_count)) return error;
  std::vector<cl_device_id> listed(real_count);
  driver->clGetDeviceIDs(platform, type, real_count, listed.data(), nullptr);
  for (cl_uint i = 0; i < real_count; ++i) {
    if (trait("listed_twice", listed[i])) listed.push_back(listed[i]);
  }
  return hand_over(listed, strikes, room, devices, count);
}

std::string extensions(cl_device_id device) {
  std::string list = real_text(driver->clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  for (const std::string type : {"fp64", "fp16"}) {
    const std::string extension = "cl_khr_" + type;
    const size_t position = list.find(extension);
    if (position != list.npos && trait("no_" + type, device)) list.erase(position, extension.size());
  }
  if (trait("board_name", device)) list += " cl_amd_device_attribute_query";
  return list;
}

std::optional<std::string> false_answer(cl_device_id device, cl_device_info query) {
  if (const Rule* rule = trait("answer", device, query)) return rule->text;
  if (query == CL_DEVICE_EXTENSIONS) return extensions(device) + '\0';
  if (const Rule* rule = trait("name", device); rule && query == CL_DEVICE_NAME) return rule->text + '\0';
  if (const Rule* rule = trait("board_name", device)) {
    if (query == kBoardNameAmd) return rule->text + '\0';
    if (query == CL_DEVICE_VENDOR_ID) return bytes_of(kVendorIdAmd);
  }
  if (trait("discrete_gpu", device)) {
    if (query == CL_DEVICE_TYPE) return bytes_of<cl_device_type>(CL_DEVICE_TYPE_GPU);
    if (query == CL_DEVICE_HOST_UNIFIED_MEMORY) return bytes_of<cl_bool>(CL_FALSE);
  }
  if (const Rule* rule = trait("memory", device)) {
    if (query == CL_DEVICE_GLOBAL_MEM_SIZE) return bytes_of<cl_ulong>(rule->value);
    if (query == CL_DEVICE_MAX_MEM_ALLOC_SIZE) return bytes_of<cl_ulong>(rule->value / 2);
  }
  if (trait("no_fp64", device)) {
    if (query == CL_DEVICE_DOUBLE_FP_CONFIG) return bytes_of<cl_device_fp_config>(0);
    if (query == CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) return bytes_of<cl_uint>(0);
  }
  if (trait("no_clock_or_cache", device)) {
    if (query == CL_DEVICE_MAX_CLOCK_FREQUENCY) return bytes_of<cl_uint>(0);
    if (query == CL_DEVICE_GLOBAL_MEM_CACHE_SIZE) return bytes_of<cl_ulong>(0);
  }
  return std::nullopt;
}

cl_int CL_API_CALL describe_device(cl_device_id device, cl_device_info query, size_t size, void* value,
                                   size_t* size_ret) {
  if (const cl_int error = Strikes({.at = "device_info", .device = device_name(device)}).error()) {
    return error;
  }
  if (const auto bytes = false_answer(device, query)) return answer(*bytes, size, value, size_ret);
  return driver->clGetDeviceInfo(device, query, size, value, size_ret);
}

cl_context CL_API_CALL create_context(const cl_context_properties* properties, cl_uint count,
                                      const cl_device_id* devices,
                                      void(CL_CALLBACK* notify)(const char*, const void*, size_t, void*),
                                      void* user_data, cl_int* status) {
  if (const cl_int error = Strikes({.at = "context", .device = device_name(devices[0])}).error()) {
    if (status) *status = error;
    return nullptr;
  }
  return driver->clCreateContext(properties, count, devices, notify, user_data, status);
}

}  // namespace

void hook_discovery(cl_icd_dispatch& table) {
  table.clGetPlatformIDs = list_platforms;
  table.clGetDeviceIDs = list_devices;
  table.clGetDeviceInfo = describe_device;
  table.clCreateContext = create_context;
}

}  // namespace fault_layer
