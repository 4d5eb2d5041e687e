// The two entry points that the ICD loader looks for in a library named by OPENCL_LAYERS.
#include "layer.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace fault_layer {

const cl_icd_dispatch* driver = nullptr;

cl_int answer(std::string_view bytes, size_t size, void* value, size_t* size_ret) {
  if (value && size < bytes.size()) return CL_INVALID_VALUE;
  if (value) std::memcpy(value, bytes.data(), bytes.size());
  if (size_ret) *size_ret = bytes.size();
  return CL_SUCCESS;
}

std::string device_name(cl_device_id device) {
  return real_text(driver->clGetDeviceInfo, device, CL_DEVICE_NAME);
}

std::string device_name(cl_context context) {
  size_t bytes = 0;
  driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, nullptr, &bytes);
  std::vector<cl_device_id> devices(bytes / sizeof(cl_device_id));
  driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, bytes, devices.data(), nullptr);
  return devices.empty() ? "" : device_name(devices.front());
}

std::string device_name(cl_command_queue queue) {
  cl_device_id device = nullptr;
  driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  return device_name(device);
}

}  // namespace fault_layer

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info query, size_t size, void* value, size_t* size_ret) {
  using namespace fault_layer;
  if (query != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return answer(bytes_of<cl_layer_api_version>(CL_LAYER_API_VERSION_100), size, value, size_ret);
}

cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* entries_ret,
                               const cl_icd_dispatch** table_ret) {
  using namespace fault_layer;
  static cl_icd_dispatch table{};  // The loader fills the entries that stay null from `target`.
  driver = target;
  hook_discovery(table);
  hook_programs(table);
  hook_commands(table);
  *entries_ret = std::min<cl_uint>(entries, sizeof table / sizeof(void*));
  *table_ret = &table;
  return CL_SUCCESS;
}
