// Windows lets only its drivers read the sensors, so NVML is the one source here.
#include "platform/sensor_source.hpp"

namespace clsweep {

PcieLinks pcie_links(const std::string& /*pci_address*/, const std::filesystem::path& /*root*/) { return {}; }

std::unique_ptr<SensorSource> gpu_sensors(const DeviceInfo& /*device*/,
                                          const std::filesystem::path& /*root*/) {
  return nullptr;
}

std::unique_ptr<SensorSource> cpu_sensors(const machine::Cpus& /*given*/,
                                          std::optional<double> /*core_limit*/,
                                          const std::filesystem::path& /*root*/) {
  return nullptr;
}

}  // namespace clsweep
