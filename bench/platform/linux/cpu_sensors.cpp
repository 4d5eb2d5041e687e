// A machine's processors as one device: hwmon, RAPL, cpufreq, the throttle counters and EDAC.
#include <utility>

#include "model/text.hpp"
#include "platform/linux/system_files.hpp"
#include "platform/sensor_source.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

struct Thermometer {
  fs::path file;
  std::optional<double> slowdown_celsius;
};

// Each package's own. Tctl is Tdie plus an offset for the fans, where a processor has both. Only Intel's
// critical temperature is the one at which it slows.
std::vector<Thermometer> cpu_thermometers(const fs::path& root) {
  std::vector<Thermometer> found;
  for (const fs::path& hwmon : entries(root / "sys/class/hwmon")) {
    const std::string driver = value_in(hwmon / "name");
    if (driver != "coretemp" && driver != "k10temp" && driver != "cpu_thermal") continue;
    const std::string channel = value_in(hwmon / "temp2_label") == "Tdie" ? "temp2" : "temp1";
    found.push_back({hwmon / (channel + "_input"),
                     driver == "coretemp" ? first_amount({hwmon / (channel + "_crit")}, 1e3) : std::nullopt});
  }
  return found;
}

// Not their parts, nor the whole platform, nor the same again as intel-rapl-mmio. AMD's have these names too.
std::vector<fs::path> rapl_packages(const fs::path& root) {
  std::vector<fs::path> zones = entries(root / "sys/class/powercap", "intel-rapl:");
  std::erase_if(zones, [](const fs::path& zone) { return !value_in(zone / "name").starts_with("package-"); });
  return zones;
}

// Nothing unless every folder has it.
std::optional<uint64_t> sum_over(const std::vector<fs::path>& folders, const char* name) {
  std::optional<uint64_t> sum;
  for (const fs::path& folder : folders) {
    const auto number = number_in(folder / name);
    if (!number) return std::nullopt;
    sum = sum.value_or(0) + *number;
  }
  return sum;
}

class SystemCpu final : public SensorSource {
 public:
  SystemCpu(const machine::Cpus& given, std::optional<double> core_limit, const fs::path& root)
      : root_(root), thermometers_(cpu_thermometers(root)), packages_(rapl_packages(root)) {
    size_t online = 0;
    for (const fs::path& cpu : entries(root / "sys/devices/system/cpu", "cpu")) {
      const auto number = to_unsigned(cpu.filename().string().substr(3));
      if (!number || number_in(cpu / "online") == 0U) continue;
      ++online;
      if (given.contains(static_cast<unsigned>(*number))) cpus_.push_back(cpu);
    }
    is_shared_ = cpus_.size() < online || (core_limit && *core_limit < static_cast<double>(online));
    throttle_events_ = throttle_events();
  }

  SensorState state() override {
    const auto controllers = entries(root_ / "sys/devices/system/edac/mc", "mc");
    SensorState state{.max_clock_mhz = highest_mhz("cpufreq/cpuinfo_max_freq"),
                      .errors = {sum_over(controllers, "ce_count"), sum_over(controllers, "ue_count")}};
    for (const Thermometer& thermometer : thermometers_)
      state.slowdown_celsius = std::max(state.slowdown_celsius, thermometer.slowdown_celsius);
    // The long-term limit. A board that sets none sets the highest, 4095 W.
    const uint64_t microwatts = sum_over(packages_, "constraint_0_power_limit_uw").value_or(0);
    if (microwatts > 0 && microwatts < 4'000'000'000 * packages_.size())
      state.power_limit_w = static_cast<double>(microwatts) / 1e6;

    const Reading reading = now();
    const bool has_energy = joules().has_value();
    if (reading.celsius) state.sources.emplace_back("hwmon");
    if (has_energy) state.sources.emplace_back("RAPL");
    if (reading.clock_mhz) state.sources.emplace_back("cpufreq");
    if (state.errors.uncorrected) state.sources.emplace_back("EDAC");
    if (!has_energy && !packages_.empty()) {
      state.hints.emplace_back(
          "The CPU's energy counter (RAPL) is there but cannot be read. Usually only root may: for watts, "
          "run as "
          "root or get read access to /sys/class/powercap/intel-rapl:*/energy_uj.");
    }
    return state;
  }

  // The clock is the fastest core's, since idle ones would hide that of a core at work.
  Reading now() override {
    Reading reading{.clock_mhz = highest_mhz("cpufreq/scaling_cur_freq")};
    bool is_hot = false;
    for (const Thermometer& thermometer : thermometers_) {
      const auto celsius = first_amount({thermometer.file}, 1e3);
      reading.celsius = std::max(reading.celsius, celsius);
      is_hot |= thermometer.slowdown_celsius && celsius >= thermometer.slowdown_celsius;
    }
    // The counters only show that throttling began, not that it goes on.
    const auto earlier = std::exchange(throttle_events_, throttle_events());
    if (!earlier || !throttle_events_) return reading;
    reading.throttles.emplace();
    if (is_hot || *throttle_events_ > *earlier) reading.throttles->push_back(Throttle::thermal);
    return reading;
  }

  // Each package's counter goes round by itself, every few minutes under load.
  std::optional<double> joules() override {
    std::vector<uint64_t> counts;
    for (const fs::path& package : packages_) {
      const auto count = number_in(package / "energy_uj");
      if (!count) return std::nullopt;
      counts.push_back(*count);
    }
    if (counts.empty()) return std::nullopt;
    for (size_t k = 0; k < last_counts_.size(); ++k) {
      const auto range = counts[k] < last_counts_[k] ? number_in(packages_[k] / "max_energy_range_uj") : 0;
      if (!range) return std::nullopt;
      microjoules_ += *range + counts[k] - last_counts_[k];
      last_counts_[k] = counts[k];
    }
    last_counts_ = counts;
    return static_cast<double>(microjoules_) / 1e6;
  }

  std::optional<PowerGauge> gauge() override { return std::nullopt; }
  bool is_shared() override { return is_shared_; }

 private:
  [[nodiscard]] std::optional<double> highest_mhz(const char* name) const {
    std::optional<double> highest;
    for (const fs::path& cpu : cpus_) highest = std::max(highest, first_amount({cpu / name}, 1e3));
    return highest;
  }

  [[nodiscard]] std::optional<uint64_t> throttle_events() const {
    const auto of_cores = sum_over(cpus_, "thermal_throttle/core_throttle_count");
    if (!of_cores) return std::nullopt;
    return *of_cores + sum_over(cpus_, "thermal_throttle/package_throttle_count").value_or(0);
  }

  fs::path root_;
  std::vector<Thermometer> thermometers_;
  std::vector<fs::path> packages_;
  std::vector<fs::path> cpus_;
  bool is_shared_ = false;
  std::optional<uint64_t> throttle_events_;
  std::vector<uint64_t> last_counts_;
  uint64_t microjoules_ = 0;
};

}  // namespace

std::unique_ptr<SensorSource> cpu_sensors(const machine::Cpus& given, std::optional<double> core_limit,
                                          const fs::path& root) {
  return std::make_unique<SystemCpu>(given, core_limit, root);
}

}  // namespace clsweep
