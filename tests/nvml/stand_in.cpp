// A stand-in for libnvidia-ml.so.1. It is also an OpenCL loader layer, which makes every device NVIDIA's card
// at one PCI address, and lets the library know when that card is at work.
// README.md lists the variables that its answers come from.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>

namespace {

// nvmlReturn_t
constexpr int success = 0;
constexpr int uninitialized = 1;
constexpr int invalid_argument = 2;
constexpr int not_supported = 3;
constexpr int not_found = 6;
constexpr int insufficient_size = 7;
[[maybe_unused]] constexpr int version_mismatch = 25;

constexpr std::array<cl_uint, 4> address = {0x1a, 0xc1, 0x1f, 0};
constexpr cl_device_info pci_bus_info_khr = 0x410F;

const cl_icd_dispatch* driver = nullptr;
bool started = false;
int card = 0;

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

constexpr double link_rests_after_seconds = 0.5;
std::atomic<bool> at_work = false;  // from a launch until the host looks at a buffer
std::atomic<double> link_rests_at = 0;

const char* setting(const std::string& variable, bool busy) {
  const auto variant = [&](const char* kind) { return std::getenv((kind + variable.substr(4)).c_str()); };
  const char* file = std::getenv("NVML_LATER");
  if (!busy && variant("NVML_IDLE") != nullptr) return variant("NVML_IDLE");
  if (file != nullptr && variant("NVML_LATER") != nullptr && access(file, F_OK) == 0)
    return variant("NVML_LATER");
  return std::getenv(variable.c_str());
}

template <class Value>
int tell(void* handle, const char* variable, Value* value, bool busy = at_work) {
  if (handle != &card || value == nullptr) return invalid_argument;
  const char* text = setting(variable, busy);
  if (text == nullptr || *text == '\0') return not_supported;
  while (std::strcmp(text, "hang") == 0) pause();
  if (std::strcmp(text, "crash") == 0) std::abort();
  *value = static_cast<Value>(std::strtoull(text, nullptr, 0));
  return success;
}

int tell_link(void* handle, const char* variable, unsigned* value) {
  return tell(handle, variable, value, at_work || seconds_now() < link_rests_at);
}

// The energy so far, as of the counter's last step. It is brought up to date before the power changes.
double counted_millijoules() {
  static std::mutex mutex;
  static double until = seconds_now();
  static double used = 1e9;
  static double shown = used;
  const std::scoped_lock lock(mutex);
  const auto number = [](const char* text) { return text != nullptr ? std::strtod(text, nullptr) : 0; };
  const char* counted = setting("NVML_COUNTED_MW", at_work);
  const double milliwatts = number(counted != nullptr ? counted : setting("NVML_POWER_MW", at_work));
  const double step = number(std::getenv("NVML_ENERGY_STEP_MS")) / 1000;
  const double now = seconds_now();
  const double last_step = step > 0 ? std::floor(now / step) * step : 0;
  if (last_step > until) shown = used + milliwatts * (last_step - until);
  used += milliwatts * (now - until);
  until = now;
  return shown;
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

enum class Command { launch, write, look };

template <auto entry, Command command, class... Arguments>
auto CL_API_CALL noting_work(Arguments... arguments) {
  counted_millijoules();
  if (command != Command::write) at_work = command == Command::launch;
  link_rests_at = seconds_now() + link_rests_after_seconds;
  return (driver->*entry)(arguments...);
}

template <auto entry, Command command, class Returned, class... Arguments>
void note_work_in(Returned(CL_API_CALL*& slot)(Arguments...)) {
  slot = noting_work<entry, command, Arguments...>;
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
  const bool busy = at_work;
  const int status = tell(handle, clock == 1 ? "NVML_SM_MHZ" : "NVML_MEMORY_MHZ", mhz, busy);
  const bool idle_is_set = std::getenv(clock == 1 ? "NVML_IDLE_SM_MHZ" : "NVML_IDLE_MEMORY_MHZ") != nullptr;
  if (status == success && !busy && !idle_is_set) *mhz = std::min(*mhz, 210U);
  return status;
}

int nvmlDeviceGetEccMode(void* handle, unsigned* current, unsigned* pending) {
  return tell_mode(handle, "NVML_ECC", current, pending);
}

int nvmlDeviceGetEnforcedPowerLimit(void* handle, unsigned* milliwatts) {
  return tell(handle, "NVML_MILLIWATTS", milliwatts);
}

int nvmlDeviceGetPowerManagementDefaultLimit(void* handle, unsigned* milliwatts) {
  return tell(handle, "NVML_DEFAULT_MILLIWATTS", milliwatts);
}

int nvmlDeviceGetPowerUsage(void* handle, unsigned* milliwatts) {
  return tell(handle, "NVML_POWER_MW", milliwatts);
}

int nvmlDeviceGetTotalEnergyConsumption(void* handle, unsigned long long* millijoules) {
  const int status = tell(handle, "NVML_ENERGY_STEP_MS", millijoules);
  if (status == success) *millijoules = static_cast<unsigned long long>(counted_millijoules());
  return status;
}

int nvmlDeviceGetTemperatureThreshold(void* handle, int threshold, unsigned* celsius) {
  return threshold == 1 ? tell(handle, "NVML_SLOWDOWN_CELSIUS", celsius) : not_supported;
}

int nvmlDeviceGetCurrPcieLinkGeneration(void* handle, unsigned* generation) {
  return tell_link(handle, "NVML_GENERATION", generation);
}

int nvmlDeviceGetCurrPcieLinkWidth(void* handle, unsigned* width) {
  return tell_link(handle, "NVML_WIDTH", width);
}

int nvmlDeviceGetMaxPcieLinkGeneration(void* handle, unsigned* generation) {
  return tell(handle, "NVML_MAX_GENERATION", generation);
}

int nvmlDeviceGetMaxPcieLinkWidth(void* handle, unsigned* width) {
  return tell(handle, "NVML_MAX_WIDTH", width);
}

// The total, the free and the used bytes.
int nvmlDeviceGetMemoryInfo(void* handle, unsigned long long* bytes) {
  bytes[0] = bytes[2] = 1ULL << 40U;
  return tell(handle, "NVML_FREE_BYTES", &bytes[1]);
}

// Counter 0 is the one that starts with the driver.
int nvmlDeviceGetTotalEccErrors(void* handle, int type, int counter, unsigned long long* count) {
  return counter == 0 ? tell(handle, type == 0 ? "NVML_CORRECTED" : "NVML_UNCORRECTED", count)
                      : not_supported;
}

int nvmlDeviceGetRetiredPages(void* handle, int cause, unsigned* count, unsigned long long* addresses) {
  if (addresses == nullptr) return invalid_argument;
  const unsigned room = *count;
  const int status = tell(handle, "NVML_RETIRED_PAGES", count);
  if (status != success) return status;
  *count = cause == 0 ? *count / 2 : *count - *count / 2;
  return *count > room ? insufficient_size : success;
}

int nvmlDeviceGetRetiredPagesPendingStatus(void* handle, unsigned* pending) {
  return tell(handle, "NVML_RETIREMENT_PENDING", pending);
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

struct FieldValue {
  unsigned field;
  unsigned scope;
  long long timestamp;
  long long latency;
  int type;
  int status;
  union {
    double real;
    unsigned whole;
  } value;
};

// Field 186 is the momentary power, and type 1 is unsigned.
int nvmlDeviceGetFieldValues(void* handle, int count, FieldValue* values) {
  for (FieldValue* field = values; field != values + count; ++field) {
    field->type = 1;
    field->status = field->field == 186 ? tell(handle, "NVML_POWER_MW", &field->value.whole) : not_supported;
  }
  return success;
}

int nvmlDeviceGetGpuMaxPcieLinkGeneration(void* handle, unsigned* generation) {
  return tell(handle, "NVML_CARD_GENERATION", generation);
}

int nvmlDeviceGetRemappedRows(void* handle, unsigned* corrected, unsigned* uncorrected, unsigned* pending,
                              unsigned* failed) {
  unsigned rows = 0;
  *pending = *failed = 0;
  tell(handle, "NVML_REMAP_PENDING", pending);
  tell(handle, "NVML_REMAP_FAILED", failed);
  const int status = tell(handle, "NVML_REMAPPED_ROWS", &rows);
  *corrected = rows / 2;
  *uncorrected = rows - *corrected;
  return status;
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
  note_work_in<&cl_icd_dispatch::clEnqueueNDRangeKernel, Command::launch>(table.clEnqueueNDRangeKernel);
  note_work_in<&cl_icd_dispatch::clEnqueueReadBuffer, Command::look>(table.clEnqueueReadBuffer);
  note_work_in<&cl_icd_dispatch::clEnqueueMapBuffer, Command::look>(table.clEnqueueMapBuffer);
  note_work_in<&cl_icd_dispatch::clEnqueueWriteBuffer, Command::write>(table.clEnqueueWriteBuffer);
  *own_entries = std::min<cl_uint>(entries, sizeof table / sizeof(void*));
  *own_table = &table;
  return CL_SUCCESS;
}

}  // extern "C"
