#include "sensors/nvml.hpp"

#include "model/text.hpp"
#include "platform/machine.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {
namespace {

constexpr int sm_clock = 1;                // NVML_CLOCK_SM
constexpr int memory_clock = 2;            // NVML_CLOCK_MEM
constexpr int gpu_sensor = 0;              // NVML_TEMPERATURE_GPU
constexpr int slowdown_threshold = 1;      // NVML_TEMPERATURE_THRESHOLD_SLOWDOWN
constexpr int corrected_errors = 0;        // NVML_MEMORY_ERROR_TYPE_CORRECTED, and the pages retired for them
constexpr int uncorrected_errors = 1;      // NVML_MEMORY_ERROR_TYPE_UNCORRECTED, likewise
constexpr int since_driver_loaded = 0;     // NVML_VOLATILE_ECC
constexpr unsigned momentary_power = 186;  // NVML_FI_DEV_POWER_INSTANT
constexpr int unsigned_type = 1;           // NVML_VALUE_TYPE_UNSIGNED_INT
constexpr int insufficient_size = 7;       // NVML_ERROR_INSUFFICIENT_SIZE
constexpr int function_not_found = 13;     // NVML_ERROR_FUNCTION_NOT_FOUND

// Zero is success. The arguments have the layout of NVML's types but not their names, which Clang's sanitizer
// compares.
template <class... Arguments>
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
int status_of(const char* name, Arguments... arguments) {
  void* function = machine::nvml_function(name);
  return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...)
                             : function_not_found;
}

template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  return status_of(name, arguments...) == 0;
}

template <class Value>
std::optional<double> from_milli(std::optional<Value> value) {
  return value ? std::optional(static_cast<double>(*value) / 1000) : std::nullopt;
}

std::optional<PcieLink> link_if_known(std::optional<uint64_t> generation, std::optional<uint64_t> width) {
  return generation && width ? std::optional(PcieLink{*generation, *width}) : std::nullopt;
}

class Card final : public SensorSource {
 public:
  explicit Card(const DeviceInfo& device) {
    if (!device.pci_address || !is_nvidias(device)) return;
    address_ = *device.pci_address;
    static const bool started = call("nvmlInit_v2");
    if (!started || !call("nvmlDeviceGetHandleByPciBusId_v2", address_.c_str(), &handle_)) handle_ = nullptr;
  }

  [[nodiscard]] bool is_known() const { return handle_ != nullptr; }

  SensorState state() override {
    SensorState state{.sources = {"NVML"},
                      .power_limit_w = from_milli(amount("nvmlDeviceGetEnforcedPowerLimit")),
                      .default_power_limit_w = from_milli(amount("nvmlDeviceGetPowerManagementDefaultLimit")),
                      .slowdown_celsius = amount("nvmlDeviceGetTemperatureThreshold", slowdown_threshold),
                      .max_clock_mhz = amount("nvmlDeviceGetMaxClockInfo", sm_clock),
                      .errors = error_counts()};
    add_best_links(state);
    // nvmlMemory_t: total, free and used. For a slice they would be the whole card's.
    const auto memory = get<std::array<uint64_t, 3>>("nvmlDeviceGetMemoryInfo");
    if (memory && !is_shared()) state.free_memory_bytes = (*memory)[1];
    return state;
  }

  // First what changes soonest when the card runs out of work.
  Reading now() override {
    Reading reading{.clock_mhz = amount("nvmlDeviceGetClockInfo", sm_clock)};
    reading.throttles = throttles();
    reading.memory_clock_mhz = amount("nvmlDeviceGetClockInfo", memory_clock);
    reading.link = link_if_known(amount("nvmlDeviceGetCurrPcieLinkGeneration"),
                                 amount("nvmlDeviceGetCurrPcieLinkWidth"));
    reading.celsius = celsius();
    return reading;
  }

  std::optional<double> joules() override {
    return from_milli(get<uint64_t>("nvmlDeviceGetTotalEnergyConsumption"));
  }

  // The momentary power is renewed ten times a second. The older call gives a second's mean from Ampere on.
  std::optional<PowerGauge> gauge() override {
    struct {  // nvmlFieldValue_t
      unsigned field = momentary_power;
      unsigned scope = 0;
      std::array<int64_t, 2> times{};
      int type = 0;
      int status = function_not_found;
      unsigned milliwatts = 0;
      unsigned rest_of_union = 0;
    } value;
    if (call("nvmlDeviceGetFieldValues", handle_, 1, &value) && value.status == 0 &&
        value.type == unsigned_type && value.milliwatts > 0)
      return PowerGauge{value.milliwatts / 1e3, 0.2};
    const auto watts = from_milli(amount("nvmlDeviceGetPowerUsage"));
    return watts ? std::optional(PowerGauge{*watts, 1.1}) : std::nullopt;
  }

  bool is_shared() override { return mode("nvmlDeviceGetMigMode").value_or(false); }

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

  // For the modes that come as a current and a pending value.
  [[nodiscard]] std::optional<bool> mode(const char* name) const {
    unsigned current = 0;
    return get(name, &current) ? std::optional(current != 0) : std::nullopt;
  }

 private:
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

  // Idleness and clocks that the owner set are not throttling.
  [[nodiscard]] std::optional<std::vector<Throttle>> throttles() const {
    auto reasons = get<uint64_t>("nvmlDeviceGetCurrentClocksEventReasons");
    if (!reasons) reasons = get<uint64_t>("nvmlDeviceGetCurrentClocksThrottleReasons");
    if (!reasons) return std::nullopt;
    std::vector<Throttle> found;
    for (const auto& [bit, throttle] : {std::pair{0x4U, Throttle::power_cap},
                                        {0x8U, Throttle::hardware_slowdown},
                                        {0x20U, Throttle::thermal},
                                        {0x40U, Throttle::hardware_thermal},
                                        {0x80U, Throttle::power_brake}}) {
      if ((*reasons & bit) != 0) found.push_back(throttle);
    }
    return found;
  }

  // NVML's "max" is the best for this card in this machine. It has no call for the card's own width, so that
  // is the system's figure, or else the most that the card is known to do.
  void add_best_links(SensorState& state) const {
    const PcieLinks system = pcie_links(address_);
    const auto here =
        link_if_known(amount("nvmlDeviceGetMaxPcieLinkGeneration"), amount("nvmlDeviceGetMaxPcieLinkWidth"));
    if (!here) return;
    const PcieLink own = system.card.value_or(*here);
    state.card_link = {
        amount("nvmlDeviceGetGpuMaxPcieLinkGeneration").value_or(std::max(own.generation, here->generation)),
        std::max(own.width, here->width)};
    state.slot_link = {here->generation, std::min(here->width, system.slot.value_or(*here).width)};
  }

  [[nodiscard]] std::optional<uint64_t> retired_pages(int cause) const {
    // With no room for their addresses, it tells how many there are.
    unsigned count = 0;
    uint64_t unused = 0;
    const int status = status_of("nvmlDeviceGetRetiredPages", handle_, cause, &count, &unused);
    return status == 0 || status == insufficient_size ? std::optional(count) : std::nullopt;
  }

  // Cards remap rows from Ampere on, and older ones retire pages.
  [[nodiscard]] ErrorCounts error_counts() const {
    ErrorCounts counts{get<uint64_t>("nvmlDeviceGetTotalEccErrors", corrected_errors, since_driver_loaded),
                       get<uint64_t>("nvmlDeviceGetTotalEccErrors", uncorrected_errors, since_driver_loaded)};
    unsigned for_corrected = 0;
    unsigned for_uncorrected = 0;
    unsigned pending = 0;
    if (const auto failed = get("nvmlDeviceGetRemappedRows", &for_corrected, &for_uncorrected, &pending)) {
      counts.remapped_rows = uint64_t{for_corrected} + for_uncorrected;
      counts.remap_pending = pending != 0;
      counts.remap_failed = *failed != 0;
      return counts;
    }
    if (const auto corrected = retired_pages(corrected_errors)) {
      if (const auto others = retired_pages(uncorrected_errors)) counts.remapped_rows = *corrected + *others;
    }
    if (const auto waiting = get("nvmlDeviceGetRetiredPagesPendingStatus"))
      counts.remap_pending = *waiting != 0;
    return counts;
  }

  std::string address_;
  void* handle_ = nullptr;
};

}  // namespace

bool is_nvidias(const DeviceInfo& device) { return lower(device.vendor).find("nvidia") != std::string::npos; }

std::unique_ptr<SensorSource> nvml_source(const DeviceInfo& device) {
  auto card = std::make_unique<Card>(device);
  return card->is_known() ? std::move(card) : nullptr;
}

void add_nvml_facts(DeviceInfo& device) {
  Card card(device);
  note_fact(device.conditions, "max_memory_clock_mhz",
            card.amount("nvmlDeviceGetMaxClockInfo", memory_clock));
  note_fact(device.conditions, "max_sm_clock_mhz", card.amount("nvmlDeviceGetMaxClockInfo", sm_clock));
  note_fact(device.conditions, "ecc", card.mode("nvmlDeviceGetEccMode"));
  if (const auto milliwatts = card.amount("nvmlDeviceGetEnforcedPowerLimit")) {
    device.conditions["power_limit_w"] = std::to_string(*milliwatts / 1000);
  }
  // A slice of a partitioned card has a share of these peaks that NVML does not tell.
  if (card.is_shared()) return;
  note_fact(device.conditions, "memory_bus_bits", card.amount("nvmlDeviceGetMemoryBusWidth"));
  note_fact(device.conditions, "cuda_cores", card.amount("nvmlDeviceGetNumGpuCores"));
  set_theoretical_peaks(device);
}

}  // namespace clsweep
