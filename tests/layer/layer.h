// What the parts of the fault layer share: the real driver, and the hooks that stand in front of it.
#pragma once

// The layout of the dispatch table is the loader's, whatever version the program above it targets.
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <string>
#include <string_view>

namespace fault_layer {

// The next layer down. Calls through it meet no faults.
extern const cl_icd_dispatch* driver;

void hook_discovery(cl_icd_dispatch& table);
void hook_programs(cl_icd_dispatch& table);
void hook_commands(cl_icd_dispatch& table);

// Answers a clGet*Info query with these bytes.
cl_int answer(std::string_view bytes, size_t size, void* value, size_t* size_ret);

template <typename T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// The driver's own answer to a clGet*Info query for text.
template <typename Getter, typename Handle>
std::string real_text(Getter get, Handle handle, cl_uint query) {
  size_t size = 0;
  if (get(handle, query, 0, nullptr, &size) != CL_SUCCESS || size == 0) return {};
  std::string text(size, '\0');
  get(handle, query, size, text.data(), nullptr);
  text.pop_back();
  return text;
}

std::string device_name(cl_device_id device);
std::string device_name(cl_context context);
std::string device_name(cl_command_queue queue);

}  // namespace fault_layer
