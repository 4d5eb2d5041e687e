#include "platform/arm_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace clsweep {
namespace {

struct Designer {
  const char* name;
  std::map<uint64_t, const char*> parts;
};

// By the fields of the main ID register, MIDR. Only designs that run Linux on boards, laptops and servers.
const std::map<uint64_t, Designer>& designers() {
  // clang-format off
  static const std::map<uint64_t, Designer> all = {
      {0x41, {"Arm", {
          {0xc07, "Cortex-A7"},   {0xc09, "Cortex-A9"},    {0xc0f, "Cortex-A15"},  {0xd03, "Cortex-A53"},
          {0xd04, "Cortex-A35"},  {0xd05, "Cortex-A55"},   {0xd07, "Cortex-A57"},  {0xd08, "Cortex-A72"},
          {0xd09, "Cortex-A73"},  {0xd0a, "Cortex-A75"},   {0xd0b, "Cortex-A76"},  {0xd0d, "Cortex-A77"},
          {0xd41, "Cortex-A78"},  {0xd42, "Cortex-A78AE"}, {0xd4b, "Cortex-A78C"}, {0xd46, "Cortex-A510"},
          {0xd80, "Cortex-A520"}, {0xd47, "Cortex-A710"},  {0xd4d, "Cortex-A715"}, {0xd81, "Cortex-A720"},
          {0xd87, "Cortex-A725"}, {0xd44, "Cortex-X1"},    {0xd4c, "Cortex-X1C"},  {0xd48, "Cortex-X2"},
          {0xd4e, "Cortex-X3"},   {0xd82, "Cortex-X4"},    {0xd85, "Cortex-X925"}, {0xd0c, "Neoverse-N1"},
          {0xd49, "Neoverse-N2"}, {0xd8e, "Neoverse-N3"},  {0xd40, "Neoverse-V1"}, {0xd4f, "Neoverse-V2"},
          {0xd84, "Neoverse-V3"}, {0xd83, "Neoverse-V3AE"}}}},
      {0x42, {"Broadcom", {{0x516, "ThunderX2"}}}},
      {0x43, {"Cavium", {{0x0a1, "ThunderX"}, {0x0af, "ThunderX2"}}}},
      {0x46, {"Fujitsu", {{0x001, "A64FX"}, {0x003, "MONAKA"}}}},
      {0x48, {"HiSilicon", {{0xd01, "TaiShan-v110"}, {0xd02, "TaiShan-v120"}}}},
      {0x4e, {"NVIDIA", {{0x003, "Denver 2"}, {0x004, "Carmel"}, {0x010, "Olympus"}}}},
      {0x50, {"Applied Micro", {{0x000, "X-Gene"}}}},
      {0x51, {"Qualcomm", {{0x001, "Oryon"}, {0x804, "Kryo 4 Gold"}, {0x805, "Kryo 4 Silver"}}}},
      {0x61, {"Apple", {
          {0x022, "M1"}, {0x023, "M1"}, {0x024, "M1 Pro"}, {0x025, "M1 Pro"}, {0x028, "M1 Max"}, {0x029, "M1 Max"},
          {0x032, "M2"}, {0x033, "M2"}, {0x034, "M2 Pro"}, {0x035, "M2 Pro"}, {0x038, "M2 Max"}, {0x039, "M2 Max"}}}},
      {0x6d, {"Microsoft", {{0xd49, "Azure Cobalt 100"}}}},
      {0x70, {"Phytium", {}}},
      {0xc0, {"Ampere", {{0xac3, "Ampere-1"}, {0xac4, "Ampere-1A"}}}}};
  // clang-format on
  return all;
}

std::string design_of(const ArmCore& core) {
  const auto designer = designers().find(core.implementer);
  const bool known = designer != designers().end() && designer->second.parts.contains(core.part);
  return known ? designer->second.parts.at(core.part) : fmt::format("part {:#05x}", core.part);
}

}  // namespace

std::string arm_vendor(const ArmCore& core) {
  return designers().contains(core.implementer) ? designers().at(core.implementer).name
                                                : fmt::format("Arm implementer {:#04x}", core.implementer);
}

std::string arm_model(const std::vector<ArmCore>& cores) {
  std::string model;
  std::vector<std::pair<uint64_t, std::string>> named;
  for (const ArmCore& core : cores) {
    const std::pair design(core.implementer, design_of(core));
    if (std::find(named.begin(), named.end(), design) != named.end()) continue;
    if (!named.empty()) model += " + ";
    if (named.empty() || named.back().first != core.implementer) model += arm_vendor(core) + " ";
    model += design.second;
    named.push_back(design);
  }
  return model;
}

}  // namespace clsweep
