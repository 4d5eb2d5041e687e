#include "sensors/nvml.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "platform/machine.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {
namespace {

constexpr int sm_clock = 1;      // NVML_CLOCK_SM
constexpr int memory_clock = 2;  // NVML_CLOCK_MEM
constexpr int gpu_sensor = 0;    // NVML_TEMPERATURE_GPU

// Whether the function exists and returned NVML_SUCCESS.
template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  void* function = machine::library_function("libnvidia-ml.so.1", name);
  return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

class Card {
 public:
  explicit Card(const DeviceInfo& device) {
    if (!device.pci_address || lower(device.vendor).find("nvidia") == std::string::npos) return;
    static const bool started = call("nvmlInit_v2");
    if (!started || !call("nvmlDeviceGetHandleByPciBusId_v2", device.pci_address->c_str(), &handle_))
      handle_ = nullptr;
  }

  template <class Value = unsigned, class... Selector>
  std::optional<Value> get(const char* name, Selector... selector) const {
    Value value{};
    return handle_ != nullptr && call(name, handle_, selector..., &value) ? std::optional(value)
                                                                          : std::nullopt;
  }

  // A clock, a width or a limit. Zero is no answer.
  template <class... Selector>
  std::optional<unsigned> amount(const char* name, Selector... selector) const {
    const auto value = get(name, selector...);
    return value == 0U ? std::nullopt : value;
  }

  // Here and below, old drivers have only the second function, which NVML 13 deprecates.
  [[nodiscard]] std::optional<int> celsius() const {
    struct {  // nvmlTemperature_v1_t, whose version holds its size
      unsigned version = 12U | 1U << 24U;
      int sensor = gpu_sensor;
      int celsius = 0;
    } reading;
    if (handle_ != nullptr && call("nvmlDeviceGetTemperatureV", handle_, &reading)) return reading.celsius;
    return get<int>("nvmlDeviceGetTemperature", gpu_sensor);
  }

  [[nodiscard]] std::optional<uint64_t> clock_reasons() const {
    const auto reasons = get<uint64_t>("nvmlDeviceGetCurrentClocksEventReasons");
    return reasons ? reasons : get<uint64_t>("nvmlDeviceGetCurrentClocksThrottleReasons");
  }

  // For the modes that come as a current and a pending value.
  [[nodiscard]] std::optional<bool> mode(const char* name) const {
    unsigned current = 0;
    return get(name, &current) ? std::optional(current != 0) : std::nullopt;
  }

 private:
  void* handle_ = nullptr;
};

template <class Value>
void note(Facts& facts, const char* name, const std::optional<Value>& value) {
  if (value) facts[name] = fmt::format("{}", *value);
}

// Idleness and clocks that the owner set are not throttling.
std::string throttle_text(uint64_t reasons) {
  std::string text;
  for (const auto& [bit, name] : {std::pair{0x4, "power cap"},
                                  {0x8, "hardware slowdown"},
                                  {0x20, "thermal slowdown"},
                                  {0x40, "hardware thermal slowdown"},
                                  {0x80, "power brake"}}) {
    if ((reasons & static_cast<uint64_t>(bit)) != 0)
      text += fmt::format("{}{}", text.empty() ? "" : ", ", name);
  }
  return text.empty() ? "none" : text;
}

}  // namespace

void add_nvml_facts(DeviceInfo& device) {
  const Card card(device);
  note(device.conditions, "max_memory_clock_mhz", card.amount("nvmlDeviceGetMaxClockInfo", memory_clock));
  note(device.conditions, "max_sm_clock_mhz", card.amount("nvmlDeviceGetMaxClockInfo", sm_clock));
  note(device.conditions, "ecc", card.mode("nvmlDeviceGetEccMode"));
  if (const auto milliwatts = card.amount("nvmlDeviceGetEnforcedPowerLimit")) {
    device.conditions["power_limit_w"] = std::to_string(*milliwatts / 1000);
  }
  // A slice of a partitioned card has a share of these peaks that NVML does not tell.
  if (card.mode("nvmlDeviceGetMigMode").value_or(false)) return;
  note(device.conditions, "memory_bus_bits", card.amount("nvmlDeviceGetMemoryBusWidth"));
  note(device.conditions, "cuda_cores", card.amount("nvmlDeviceGetNumGpuCores"));
  set_theoretical_peaks(device);
}

Facts nvml_conditions(const DeviceInfo& device) {
  const Card card(device);
  Facts facts;
  note(facts, "sm_clock_mhz", card.amount("nvmlDeviceGetClockInfo", sm_clock));
  if (const auto reasons = card.clock_reasons()) facts["throttle"] = throttle_text(*reasons);
  note(facts, "memory_clock_mhz", card.amount("nvmlDeviceGetClockInfo", memory_clock));
  note(facts, "temperature_c", card.celsius());
  return facts;
}

}  // namespace clsweep
