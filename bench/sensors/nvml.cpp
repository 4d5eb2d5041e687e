#include "sensors/nvml.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "platform/machine.hpp"

namespace clsweep {
namespace {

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
    if (started) call("nvmlDeviceGetHandleByPciBusId_v2", device.pci_address->c_str(), &handle_);
  }

  template <class Value = unsigned, class... Selector>
  std::optional<Value> get(const char* name, Selector... selector) const {
    Value value{};
    return handle_ != nullptr && call(name, handle_, selector..., &value) ? std::optional(value)
                                                                          : std::nullopt;
  }

  // For the modes that come as a current and a pending value.
  [[nodiscard]] std::optional<bool> mode(const char* name) const {
    unsigned current = 0;
    return get(name, &current) ? std::optional(current != 0) : std::nullopt;
  }

 private:
  void* handle_ = nullptr;
};

constexpr int sm_clock = 1;      // NVML_CLOCK_SM
constexpr int memory_clock = 2;  // NVML_CLOCK_MEM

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
  const auto memory_mhz = card.get("nvmlDeviceGetMaxClockInfo", memory_clock);
  const auto sm_mhz = card.get("nvmlDeviceGetMaxClockInfo", sm_clock);
  const auto bus_bits = card.get("nvmlDeviceGetMemoryBusWidth");
  const auto cores = card.get("nvmlDeviceGetNumGpuCores");
  note(device.conditions, "max_memory_clock_mhz", memory_mhz);
  note(device.conditions, "max_sm_clock_mhz", sm_mhz);
  note(device.conditions, "ecc", card.mode("nvmlDeviceGetEccMode"));
  if (const auto milliwatts = card.get("nvmlDeviceGetEnforcedPowerLimit")) {
    device.conditions["power_limit_w"] = std::to_string(*milliwatts / 1000);
  }
  // A slice of a partitioned card has a share of these peaks that NVML does not tell.
  if (card.mode("nvmlDeviceGetMigMode").value_or(false)) return;
  TheoreticalPeaks peaks{.source = "NVML:"};
  if (memory_mhz && bus_bits) {
    peaks.gb_per_s = 2.0 * *memory_mhz * *bus_bits / 8 / 1000;
    peaks.source += fmt::format(" 2 x {} MHz x {} bits", *memory_mhz, *bus_bits);
  }
  if (sm_mhz && cores) {
    peaks.gflops_f32 = 2.0 * *sm_mhz * *cores / 1000;
    peaks.source += fmt::format("{} 2 x {} MHz x {} cores", peaks.gb_per_s ? ";" : "", *sm_mhz, *cores);
  }
  if (peaks.gb_per_s || peaks.gflops_f32) device.theoretical = peaks;
}

Facts nvml_conditions(const DeviceInfo& device) {
  const Card card(device);
  Facts facts;
  note(facts, "sm_clock_mhz", card.get("nvmlDeviceGetClockInfo", sm_clock));
  note(facts, "memory_clock_mhz", card.get("nvmlDeviceGetClockInfo", memory_clock));
  note(facts, "temperature_c", card.get("nvmlDeviceGetTemperature", 0));
  if (const auto reasons = card.get<uint64_t>("nvmlDeviceGetCurrentClocksThrottleReasons")) {
    facts["throttle"] = throttle_text(*reasons);
  }
  return facts;
}

}  // namespace clsweep
