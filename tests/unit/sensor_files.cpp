// hwmon, RAPL and PCIe links, on a made-up /sys.
#include <gtest/gtest.h>

#include <fstream>

#include "platform/files.hpp"
#include "platform/sensor_source.hpp"

namespace clsweep {
namespace {

class SensorFiles : public testing::Test {
 protected:
  using Files = std::vector<std::pair<const char*, const char*>>;

  void put(const std::string& folder, const Files& files) const {
    for (const auto& [name, text] : files) {
      const auto file = root.path() / "sys" / folder / name;
      std::filesystem::create_directories(file.parent_path());
      std::ofstream(file) << text << "\n";
    }
  }

  // Below the last one. Its link is at its best unless `width_now` says otherwise.
  void plug(const char* vendor, const char* model, const char* speed, const char* width,
            const char* width_now = nullptr) {
    card += "/0000:0" + std::to_string(++depth) + ":00.0";
    put(card, {{"vendor", vendor},
               {"device", model},
               {"max_link_speed", speed},
               {"current_link_speed", speed},
               {"max_link_width", width},
               {"current_link_width", width_now != nullptr ? width_now : width}});
    gpu.pci_address = std::filesystem::path(card).filename();
    std::filesystem::create_directories(root.path() / "sys/bus/pci/devices");
    std::filesystem::create_symlink(root.path() / "sys" / card,
                                    root.path() / "sys/bus/pci/devices" / *gpu.pci_address);
  }

  void add_package(const char* zone, const char* name, const char* microjoules) const {
    put(std::string("class/powercap/") + zone, {{"name", name},
                                                {"energy_uj", microjoules},
                                                {"max_energy_range_uj", "262000000000"},
                                                {"constraint_0_power_limit_uw", "150000000"}});
  }

  [[nodiscard]] PcieLinks links() const { return pcie_links(gpu.pci_address.value_or(""), root.path()); }
  [[nodiscard]] auto cpu(const machine::Cpus& given = {0, 1}, std::optional<double> limit = {}) const {
    return cpu_sensors(given, limit, root.path());
  }

  ScratchFolder root;
  std::string card = "devices/pci0000:00";
  int depth = 0;
  DeviceInfo gpu{.kind = Kind::gpu};
};

TEST_F(SensorFiles, AnAmdCardsLinkIsThatOfItsSwitch) {
  plug("0x1022", "0x1483", "8.0 GT/s PCIe", "4");
  plug("0x1002", "0x1478", "16.0 GT/s PCIe", "16", "4");
  put(card, {{"current_link_speed", "8.0 GT/s PCIe"}});
  plug("0x1002", "0x1479", "16.0 GT/s PCIe", "16");
  plug("0x1002", "0x73bf", "16.0 GT/s PCIe", "16");
  EXPECT_EQ(links().current, (PcieLink{3, 4}));
  EXPECT_EQ(links().card, (PcieLink{4, 16}));
  EXPECT_EQ(links().slot, (PcieLink{3, 4}));
  gpu.unified_memory = true;
  EXPECT_FALSE(gpu_sensors(gpu, root.path())->now().link);
  EXPECT_TRUE(gpu_sensors(gpu, root.path())->is_shared());
}

TEST_F(SensorFiles, AnIntelCardBehindAnUnknownSwitchHasNoLink) {
  plug("0x8086", "0x460d", "32.0 GT/s PCIe", "16");
  plug("0x8086", "0x4fa0", "16.0 GT/s PCIe", "16");
  const std::string upper_bridge = card;
  plug("0x8086", "0x4fa4", "2.5 GT/s PCIe", "1");
  plug("0x8086", "0x56a0", "2.5 GT/s PCIe", "1");
  EXPECT_EQ(links().slot, (PcieLink{4, 16}));
  put(upper_bridge, {{"device", "0xffff"}});
  EXPECT_FALSE(links().current || links().card);
}

TEST_F(SensorFiles, APortThatClaimsLessThanTheLinkDoesIsNoSlot) {
  plug("0x1b36", "0x000c", "2.5 GT/s", "1");
  plug("0x10de", "0x2335", "32.0 GT/s PCIe", "16");
  EXPECT_EQ(links().card, (PcieLink{5, 16}));
  EXPECT_FALSE(links().slot);
  put(card, {{"current_link_speed", "Unknown"}});
  EXPECT_FALSE(links().current);
  EXPECT_TRUE(gpu_sensors(gpu, root.path())->state().sources.empty());
  gpu.pci_address = "0000:77:00.0";
  EXPECT_FALSE(gpu_sensors(gpu, root.path()));
}

TEST_F(SensorFiles, AnAmdCard) {
  plug("0x1002", "0x740f", "16.0 GT/s PCIe", "16");
  put(card + "/hwmon/hwmon3", {{"name", "amdgpu"},
                               {"temp1_input", "60000"},
                               {"temp1_crit", "100000"},
                               {"temp2_label", "junction"},
                               {"temp2_input", "75500"},
                               {"temp2_crit", "110000"},
                               {"power1_input", "210000000"},
                               {"power1_cap", "250000000"},
                               {"power1_cap_default", "300000000"},
                               {"freq1_input", "1700000000"},
                               {"freq2_input", "0"}});
  put(card, {{"pp_dpm_sclk", "S: 19Mhz\n0: 500Mhz *\n1: 2482Mhz"},
             {"mem_info_vram_total", "1000"},
             {"mem_info_vram_used", "300"},
             {"ras/umc_err_count", "ue: 1\nce: 7"},
             {"ras/gpu_vram_bad_pages", "0x00000001 : 0x00001000 : R\n0x00000002 : 0x00001000 : P"}});
  const auto source = gpu_sensors(gpu, root.path());
  const SensorState state = source->state();
  const Reading reading = source->now();
  EXPECT_EQ(std::tuple(reading.celsius, state.slowdown_celsius), std::tuple(75.5, 110));
  EXPECT_EQ(std::tuple(reading.clock_mhz, state.max_clock_mhz), std::tuple(1700, 2482));
  EXPECT_EQ(std::tuple(state.power_limit_w, state.default_power_limit_w), std::tuple(250, 300));
  EXPECT_EQ(source->gauge().value_or(PowerGauge{}).watts, 210);
  EXPECT_EQ(state.free_memory_bytes, 700U);
  EXPECT_FALSE(reading.memory_clock_mhz || reading.throttles || source->joules() || source->is_shared());
  const auto [corrected, uncorrected, pages, pending, failed] = state.errors;
  EXPECT_EQ(std::tuple(corrected, uncorrected, pages, pending, failed), std::tuple(7U, 1U, 2U, true, false));
  put(card, {{"current_compute_partition", "CPX"}});
  EXPECT_FALSE(source->state().free_memory_bytes);
}

TEST_F(SensorFiles, IntelCardsUnderBothDrivers) {
  plug("0x8086", "0x56a0", "2.5 GT/s PCIe", "1");
  put(card + "/hwmon", {{"hwmon10/name", "i915_gt0"},
                        {"hwmon10/energy1_input", "1"},
                        {"hwmon9/name", "i915"},
                        {"hwmon9/energy1_input", "5000000"},
                        {"hwmon9/power1_max", "0"}});
  put(card + "/drm/card1/gt/gt0",
      {{"rps_act_freq_mhz", "2400"}, {"throttle_reason_pl1", "1"}, {"throttle_reason_pl2", "1"}});
  const auto i915 = gpu_sensors(gpu, root.path());
  EXPECT_EQ(std::tuple(i915->joules(), i915->now().clock_mhz), std::tuple(5, 2400));
  EXPECT_EQ(i915->now().throttles, std::vector{Throttle::power_cap});
  EXPECT_FALSE(i915->state().power_limit_w || i915->state().errors.remapped_rows);

  plug("0x8086", "0xe20b", "2.5 GT/s PCIe", "1");
  put(card + "/hwmon/hwmon2",
      {{"name", "xe"}, {"energy2_input", "9000000"}, {"power2_max", "190000000"}, {"temp2_input", "58000"}});
  put(card + "/tile0/gt0/freq0", {{"rp0_freq", "2850"}, {"throttle/reason_thermal", "1"}});
  const auto xe = gpu_sensors(gpu, root.path());
  EXPECT_EQ(std::tuple(xe->joules(), xe->state().power_limit_w, xe->now().celsius, xe->state().max_clock_mhz),
            std::tuple(9, 190, 58, 2850));
  EXPECT_EQ(xe->now().throttles, std::vector{Throttle::thermal});
}

TEST_F(SensorFiles, EachPackagesEnergyCountsOnceAndGoesRoundByItself) {
  add_package("intel-rapl:0", "package-0", "261999000000");
  add_package("intel-rapl:1", "package-1", "1000000");
  for (const auto& [zone, name] :
       Files{{"intel-rapl:0:0", "core"}, {"intel-rapl:2", "psys"}, {"intel-rapl-mmio:0", "package-0"}})
    add_package(zone, name, "0");
  const auto source = cpu();
  const double before = source->joules().value_or(-1);
  add_package("intel-rapl:0", "package-0", "2000000");
  add_package("intel-rapl:1", "package-1", "5000000");
  EXPECT_EQ(source->joules(), before + 7);
  EXPECT_EQ(source->state().power_limit_w, 300);
  EXPECT_TRUE(source->state().hints.empty());

  // Permissions would not stop a test that runs as root.
  std::filesystem::remove(root.path() / "sys/class/powercap/intel-rapl:1/energy_uj");
  EXPECT_FALSE(source->joules());
  EXPECT_TRUE(source->state().sources.empty());
  EXPECT_NE(source->state().hints.at(0).find("only root"), std::string::npos);
}

TEST_F(SensorFiles, ACpusHeatClocksAndErrors) {
  EXPECT_TRUE(cpu()->state().sources.empty() && cpu()->state().hints.empty());
  put("class/hwmon", {{"hwmon0/name", "nvme"},
                      {"hwmon0/temp1_input", "99000"},
                      {"hwmon1/name", "k10temp"},
                      {"hwmon1/temp1_input", "87000"},
                      {"hwmon1/temp1_crit", "70000"},
                      {"hwmon1/temp2_label", "Tdie"},
                      {"hwmon1/temp2_input", "60000"}});
  EXPECT_EQ(cpu()->now().celsius, 60);
  EXPECT_FALSE(cpu()->state().slowdown_celsius || cpu()->now().throttles);

  put("class/hwmon/hwmon2", {{"name", "coretemp"}, {"temp1_input", "71000"}, {"temp1_crit", "100000"}});
  put("devices/system/cpu", {{"cpu0/cpufreq/scaling_cur_freq", "800000"},
                             {"cpu1/cpufreq/scaling_cur_freq", "3900000"},
                             {"cpu0/thermal_throttle/core_throttle_count", "40"},
                             {"cpu1/thermal_throttle/core_throttle_count", "0"},
                             {"cpu2/online", "0"},
                             {"cpufreq/boost", "1"}});
  put("devices/system/edac/mc",
      {{"mc0/ce_count", "2"}, {"mc0/ue_count", "0"}, {"mc1/ce_count", "3"}, {"mc1/ue_count", "1"}});
  const auto source = cpu();
  const SensorState state = source->state();
  EXPECT_EQ(std::tuple(state.errors.corrected, state.errors.uncorrected, state.slowdown_celsius),
            std::tuple(5U, 1U, 100));
  EXPECT_EQ(std::tuple(source->now().celsius, source->now().clock_mhz, cpu({0})->now().clock_mhz),
            std::tuple(71, 3900, 800));
  put("devices/system/cpu", {{"cpu1/thermal_throttle/core_throttle_count", "1"}});
  EXPECT_EQ(source->now().throttles, std::vector{Throttle::thermal});
  EXPECT_EQ(source->now().throttles, std::vector<Throttle>{});
  put("class/hwmon/hwmon2", {{"temp1_input", "100000"}});
  EXPECT_EQ(source->now().throttles, std::vector{Throttle::thermal});
  EXPECT_EQ(std::tuple(source->is_shared(), cpu({0})->is_shared(), cpu({0, 1}, 1.5)->is_shared()),
            std::tuple(false, true, true));
}

}  // namespace
}  // namespace clsweep
