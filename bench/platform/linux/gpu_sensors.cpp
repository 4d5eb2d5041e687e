// What the drivers amdgpu, i915 and xe show in sysfs.
#include <fstream>

#include "model/text.hpp"
#include "platform/linux/system_files.hpp"
#include "platform/sensor_source.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

// i915 has one more for each tile.
fs::path hwmon_of_card(const fs::path& card) {
  for (const fs::path& hwmon : entries(card / "hwmon")) {
    if (value_in(hwmon / "name").find("_gt") == std::string::npos) return hwmon;
  }
  return card / "hwmon";
}

// The junction is the hottest spot, by which an AMD card slows itself. Else the first, which is the chip's.
std::string gpu_temperature_channel(const fs::path& hwmon) {
  std::string chosen;
  for (const std::string channel : {"temp1", "temp2"}) {
    const bool is_better = chosen.empty() || value_in(hwmon / (channel + "_label")) == "junction";
    if (is_better && is_there(hwmon / (channel + "_input"))) chosen = channel;
  }
  return chosen;
}

// Lines such as "2: 2482Mhz *".
std::optional<double> highest_level_mhz(const fs::path& file) {
  std::optional<double> highest;
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);)
    highest = std::max(highest, to_double(split(lower(split(line, ':').back()), 'm')[0]));
  return highest;
}

// The memory controller's counts, and a line for each bad page: reserved, pending or failed.
ErrorCounts amdgpu_errors(const fs::path& ras) {
  ErrorCounts counts{number_in(ras / "umc_err_count", "ce:"), number_in(ras / "umc_err_count", "ue:")};
  std::ifstream in(ras / "gpu_vram_bad_pages");
  std::vector<std::string> flags;
  for (std::string line; std::getline(in, line);) {
    if (const auto fields = split(line, ':'); fields.size() == 3) flags.push_back(fields[2]);
  }
  if (!in.eof()) return counts;
  counts.remapped_rows = flags.size();
  counts.remap_pending = contains(flags, "P");
  counts.remap_failed = contains(flags, "F");
  return counts;
}

class SystemGpu final : public SensorSource {
 public:
  SystemGpu(const DeviceInfo& device, const fs::path& root)
      : root_(root),
        address_(device.pci_address.value_or("")),
        is_integrated_(device.unified_memory),
        card_(root / "sys/bus/pci/devices" / address_),
        hwmon_(hwmon_of_card(card_)),
        temperature_(gpu_temperature_channel(hwmon_)),
        // xe's first channel is the card, and its second the chip.
        channel_(!is_there(hwmon_ / "energy1_input") && is_there(hwmon_ / "energy2_input") ? "2" : "1"),
        xe_clocks_(card_ / "tile0/gt0/freq0") {
    const auto nodes = entries(card_ / "drm", "card");
    i915_clocks_ = (nodes.empty() ? card_ : nodes[0]) / "gt/gt0";
  }

  SensorState state() override {
    const std::string power = "power" + channel_;
    const PcieLinks links = this->links();
    SensorState state{
        .power_limit_w = first_amount({hwmon_ / (power + "_cap"), hwmon_ / (power + "_max")}, 1e6),
        .default_power_limit_w =
            first_amount({hwmon_ / (power + "_cap_default"), hwmon_ / (power + "_rated_max")}, 1e6),
        .slowdown_celsius = first_amount({hwmon_ / (temperature_ + "_crit")}, 1e3),
        .max_clock_mhz = std::max(highest_level_mhz(card_ / "pp_dpm_sclk"),
                                  first_amount({i915_clocks_ / "rps_RP0_freq_mhz", xe_clocks_ / "rp0_freq"})),
        .card_link = links.card,
        .slot_link = links.slot,
        .errors = amdgpu_errors(card_ / "ras")};
    const auto total = number_in(card_ / "mem_info_vram_total");
    const auto used = number_in(card_ / "mem_info_vram_used");
    if (total && used && *used <= *total && !is_shared()) state.free_memory_bytes = *total - *used;
    const Reading reading = now();
    if (reading.celsius || reading.clock_mhz || state.max_clock_mhz || joules() || gauge())
      state.sources = {"hwmon"};
    return state;
  }

  Reading now() override {
    Reading reading{.celsius = first_amount({hwmon_ / (temperature_ + "_input")}, 1e3),
                    .clock_mhz = first_amount({hwmon_ / "freq1_input"}, 1e6),
                    .memory_clock_mhz = first_amount({hwmon_ / "freq2_input"}, 1e6),
                    .throttles = intel_throttles(),
                    .link = links().current};
    if (!reading.clock_mhz)
      reading.clock_mhz = first_amount({i915_clocks_ / "rps_act_freq_mhz", xe_clocks_ / "act_freq"});
    return reading;
  }

  std::optional<double> joules() override {
    return first_amount({hwmon_ / ("energy" + channel_ + "_input")}, 1e6);
  }

  // The firmware smooths these, over a time that it does not tell.
  std::optional<PowerGauge> gauge() override {
    const auto watts = first_amount({hwmon_ / "power1_average", hwmon_ / "power1_input"}, 1e6);
    return watts ? std::optional(PowerGauge{*watts, 1}) : std::nullopt;
  }

  // An integrated GPU's power includes the CPU's, and an MI250 gives that of its two GPUs as one.
  bool is_shared() override {
    const std::string partition = value_in(card_ / "current_compute_partition");
    const std::string model = value_in(card_ / "vendor") + value_in(card_ / "device");
    return is_integrated_ || !(partition.empty() || partition == "SPX") || model == "0x10020x7408" ||
           model == "0x10020x740c";
  }

 private:
  [[nodiscard]] PcieLinks links() const { return is_integrated_ ? PcieLinks{} : pcie_links(address_, root_); }

  [[nodiscard]] std::optional<std::vector<Throttle>> intel_throttles() const {
    std::optional<std::vector<Throttle>> found;
    for (const auto& [reason, throttle] : {std::pair<std::string, Throttle>{"pl1", Throttle::power_cap},
                                           {"pl2", Throttle::power_cap},
                                           {"thermal", Throttle::thermal},
                                           {"prochot", Throttle::hardware_thermal}}) {
      auto is_on = number_in(i915_clocks_ / ("throttle_reason_" + reason));
      if (!is_on) is_on = number_in(xe_clocks_ / "throttle" / ("reason_" + reason));
      if (!is_on) continue;
      if (!found) found.emplace();
      if (*is_on != 0 && !contains(*found, throttle)) found->push_back(throttle);
    }
    return found;
  }

  fs::path root_;
  std::string address_;
  bool is_integrated_;
  fs::path card_;
  fs::path hwmon_;
  std::string temperature_;
  std::string channel_;
  fs::path xe_clocks_;
  fs::path i915_clocks_;
};

}  // namespace

std::unique_ptr<SensorSource> gpu_sensors(const DeviceInfo& device, const fs::path& root) {
  if (!device.pci_address || value_in(root / "sys/bus/pci/devices" / *device.pci_address / "vendor").empty())
    return nullptr;
  return std::make_unique<SystemGpu>(device, root);
}

}  // namespace clsweep
