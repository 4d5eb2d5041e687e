// One place that a device's sensors are read from, and those that the operating system offers.
#pragma once

#include <filesystem>
#include <memory>

#include "model/device.hpp"
#include "model/readings.hpp"
#include "platform/machine.hpp"

namespace clsweep {

struct PowerGauge {
  double watts = 0;
  double lag_seconds = 0;  // how long ago the time that it tells of may have begun
};

// Everything here only reads. One thread at a time may use a source.
class SensorSource {
 public:
  virtual ~SensorSource() = default;

  virtual SensorState state() = 0;

  // All but the watts, at this moment.
  virtual Reading now() = 0;

  // A counter of the energy used. It moves in steps, and only differences mean anything.
  virtual std::optional<double> joules() = 0;

  virtual std::optional<PowerGauge> gauge() = 0;

  // Whether those two also cover hardware that belongs to others, as with a slice of a card.
  virtual bool is_shared() = 0;
};

// Of the link between a card and the machine, whatever bridges the card has inside.
struct PcieLinks {
  std::optional<PcieLink> current;
  std::optional<PcieLink> card;
  std::optional<PcieLink> slot;
};

// `root` is where the system's files are.
PcieLinks pcie_links(const std::string& pci_address, const std::filesystem::path& root = "/");

// Null if the system does not know the device's PCI address.
std::unique_ptr<SensorSource> gpu_sensors(const DeviceInfo& device, const std::filesystem::path& root = "/");

// For a process that was `given` these hardware threads, and a container's limit on their use.
std::unique_ptr<SensorSource> cpu_sensors(const machine::Cpus& given, std::optional<double> core_limit,
                                          const std::filesystem::path& root = "/");

}  // namespace clsweep
