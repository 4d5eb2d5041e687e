// A stand-in for libnvidia-ml.so.1. It is also an OpenCL loader layer, which makes every device NVIDIA's card
// at one PCI address, and lets the library know when that card is at work.
//
// Each answer comes from a variable, such as NVML_SM_MHZ=2520. Without it the card does not support the
// query.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

// nvmlReturn_t
constexpr int success = 0;
constexpr int uninitialized = 1;
constexpr int invalid_argument = 2;
constexpr int not_supported = 3;
constexpr int not_found = 6;
[[maybe_unused]] constexpr int version_mismatch = 25;

constexpr std::array<cl_uint, 4> address = {0x1a, 0xc1, 0x1f, 0};
constexpr cl_device_info pci_bus_info_khr = 0x410F;

const cl_icd_dispatch* driver = nullptr;
bool started = false;
bool at_work = false;  // from a launch until the host looks at a buffer
int card = 0;

template <class Value>
int tell(void* handle, const char* variable, Value* value) {
  if (handle != &card || value == nullptr) return invalid_argument;
  const char* text = std::getenv(variable);
  if (text == nullptr) return not_supported;
  *value = static_cast<Value>(std::strtoull(text, nullptr, 0));
  return success;
}

// The pending mode is always the other one.
int tell_mode(void* handle, const char* variable, unsigned* current, unsigned* pending) {
  const int status = tell(handle, variable, current);
  if (status == success) *pending = 1 - *current;
  return status;
}

cl_int reply(const void* bytes, size_t count, size_t room, void* value, size_t* size) {
  if (value != nullptr && room < count) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, bytes, count);
  if (size != nullptr) *size = count;
  return CL_SUCCESS;
}

cl_int CL_API_CALL describe_card(cl_device_id device, cl_device_info query, size_t room, void* value,
                                 size_t* size) {
  if (query == pci_bus_info_khr) return reply(address.data(), sizeof address, room, value, size);
  if (query != CL_DEVICE_VENDOR && query != CL_DEVICE_EXTENSIONS)
    return driver->clGetDeviceInfo(device, query, room, value, size);
  const std::string text =
      query == CL_DEVICE_VENDOR ? "NVIDIA Corporation" : "cl_khr_fp64 cl_khr_pci_bus_info";
  return reply(text.c_str(), text.size() + 1, room, value, size);
}

template <auto entry, bool works, class... Arguments>
auto CL_API_CALL noting_work(Arguments... arguments) {
  at_work = works;
  return (driver->*entry)(arguments...);
}

template <auto entry, bool works, class Returned, class... Arguments>
void note_work_in(Returned(CL_API_CALL*& slot)(Arguments...)) {
  slot = noting_work<entry, works, Arguments...>;
}

}  // namespace

extern "C" {

int nvmlInit_v2() {
  int status = success;
  tell(&card, "NVML_INIT_STATUS", &status);
  started = status == success;
  return status;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* text, void** handle) {
  if (!started) return uninitialized;
  std::array<cl_uint, 4> asked{};
  if (std::sscanf(text, "%x:%x:%x.%x", asked.data(), &asked[1], &asked[2], &asked[3]) != 4)
    return invalid_argument;
  if (asked != address || std::getenv("NVML_NO_CARD") != nullptr) return not_found;
  *handle = &card;
  return success;
}

// Clock 1 is that of the multiprocessors, and 2 that of the memory.
int nvmlDeviceGetMaxClockInfo(void* handle, int clock, unsigned* mhz) {
  if (clock != 1 && clock != 2) return invalid_argument;
  return tell(handle, clock == 1 ? "NVML_MAX_SM_MHZ" : "NVML_MAX_MEMORY_MHZ", mhz);
}

int nvmlDeviceGetClockInfo(void* handle, int clock, unsigned* mhz) {
  if (clock != 1 && clock != 2) return invalid_argument;
  const int status = tell(handle, clock == 1 ? "NVML_SM_MHZ" : "NVML_MEMORY_MHZ", mhz);
  if (status == success && !at_work) *mhz = std::min(*mhz, 210U);
  return status;
}

int nvmlDeviceGetEccMode(void* handle, unsigned* current, unsigned* pending) {
  return tell_mode(handle, "NVML_ECC", current, pending);
}

int nvmlDeviceGetEnforcedPowerLimit(void* handle, unsigned* milliwatts) {
  return tell(handle, "NVML_MILLIWATTS", milliwatts);
}

#if OLD_DRIVER

int nvmlDeviceGetTemperature(void* handle, int sensor, unsigned* celsius) {
  return sensor == 0 ? tell(handle, "NVML_CELSIUS", celsius) : invalid_argument;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* handle, unsigned long long* reasons) {
  return tell(handle, "NVML_REASONS", reasons);
}

#else

struct Temperature {
  unsigned version;
  int sensor;
  int celsius;
};

int nvmlDeviceGetTemperatureV(void* handle, Temperature* reading) {
  if (reading->version != (sizeof(Temperature) | 1U << 24U)) return version_mismatch;
  return reading->sensor == 0 ? tell(handle, "NVML_CELSIUS", &reading->celsius) : invalid_argument;
}

int nvmlDeviceGetCurrentClocksEventReasons(void* handle, unsigned long long* reasons) {
  return tell(handle, "NVML_REASONS", reasons);
}

int nvmlDeviceGetMigMode(void* handle, unsigned* current, unsigned* pending) {
  return tell_mode(handle, "NVML_MIG", current, pending);
}

int nvmlDeviceGetMemoryBusWidth(void* handle, unsigned* bits) { return tell(handle, "NVML_BUS_BITS", bits); }
int nvmlDeviceGetNumGpuCores(void* handle, unsigned* cores) { return tell(handle, "NVML_CORES", cores); }

#endif

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info query, size_t room, void* value, size_t* size) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  return query == CL_LAYER_API_VERSION ? reply(&version, sizeof version, room, value, size)
                                       : CL_INVALID_VALUE;
}

cl_int CL_API_CALL clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* own_entries,
                               const cl_icd_dispatch** own_table) {
  static cl_icd_dispatch table{};
  driver = target;
  table.clGetDeviceInfo = describe_card;
  note_work_in<&cl_icd_dispatch::clEnqueueNDRangeKernel, true>(table.clEnqueueNDRangeKernel);
  note_work_in<&cl_icd_dispatch::clEnqueueReadBuffer, false>(table.clEnqueueReadBuffer);
  note_work_in<&cl_icd_dispatch::clEnqueueMapBuffer, false>(table.clEnqueueMapBuffer);
  *own_entries = std::min<cl_uint>(entries, sizeof table / sizeof(void*));
  *own_table = &table;
  return CL_SUCCESS;
}

}  // extern "C"
