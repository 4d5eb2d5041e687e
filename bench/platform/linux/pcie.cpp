#include "model/text.hpp"
#include "platform/linux/system_files.hpp"
#include "platform/sensor_source.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

// `which` is current or max. A speed reads "16.0 GT/s PCIe", or "Unknown".
std::optional<PcieLink> link_of(const fs::path& device, const std::string& which) {
  constexpr std::array speeds = {2.5, 5.0, 8.0, 16.0, 32.0, 64.0};
  constexpr uint64_t most_lanes = 32;
  const double speed = to_double(split(value_in(device / (which + "_link_speed")), ' ')[0]).value_or(0);
  const auto* found = std::find(speeds.begin(), speeds.end(), speed);
  const uint64_t width = number_in(device / (which + "_link_width")).value_or(0);
  if (found == speeds.end() || width == 0 || width > most_lanes) return std::nullopt;
  return PcieLink{static_cast<uint64_t>(found - speeds.begin()) + 1, width};
}

// AMD's and Intel's cards have a switch inside, and the GPU's own link only leads to that. Both firms also
// make a board's bridges, AMD under the id 0x1022, so some are told by their model.
bool is_switch_of_card(const fs::path& bridge, const std::string& gpu_vendor) {
  const std::string vendor = value_in(bridge / "vendor");
  const std::string model = value_in(bridge / "device");
  if (gpu_vendor == "0x1002") return vendor == gpu_vendor || (vendor == "0x1022" && model == "0x1470");
  const std::vector<std::string> intel_models = {"0x4910", "0x4fa0", "0x4fa1", "0xe2ff"};
  return gpu_vendor == "0x8086" && vendor == gpu_vendor && contains(intel_models, model);
}

}  // namespace

PcieLinks pcie_links(const std::string& pci_address, const fs::path& root) {
  std::error_code missing;
  fs::path card = fs::canonical(root / "sys/bus/pci/devices" / pci_address, missing);
  if (missing) return {};
  const std::string vendor = value_in(card / "vendor");
  // A switch is two bridges, of which the upper one faces the machine.
  while (is_switch_of_card(card.parent_path().parent_path(), vendor)) card = card.parent_path().parent_path();

  PcieLinks links{link_of(card, "current"), link_of(card, "max")};
  // What an Intel GPU says of itself behind a switch that is not known here, or hidden by a hypervisor.
  if (!links.card || links.card == PcieLink{1, 1}) return {};
  // A hypervisor's made-up port may claim less than the link is seen to do.
  const auto port = link_of(card.parent_path(), "max");
  const PcieLink seen = links.current.value_or(PcieLink{});
  if (port && port->generation >= seen.generation && port->width >= seen.width)
    links.slot = {std::min(port->generation, links.card->generation),
                  std::min(port->width, links.card->width)};
  return links;
}

}  // namespace clsweep
