#include "model/device_names.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>

#include "model/text.hpp"

namespace clsweep {
namespace {

std::string common_name_of(const DeviceInfo& device) {
  constexpr size_t most_characters = 32;
  if (device.kind == Kind::cpu_opencl) return "CPU OpenCL";
  if (device.is_host()) return device.kind == Kind::openmp ? "OpenMP" : "serial";
  std::u32string product = utf8::utf8to32(printable(device.shown_name()));
  if (product.empty()) return printable(device.id);
  if (product.size() > most_characters) product = product.substr(0, most_characters - 1) + U'…';
  return utf8::utf32to8(product);
}

}  // namespace

std::string device_label(const std::vector<DeviceInfo>& devices, const std::string& id) {
  const auto device = std::find_if(devices.begin(), devices.end(), [&](auto& one) { return one.id == id; });
  if (device == devices.end()) return printable(id);
  const std::string name = common_name_of(*device);
  const auto shares_it = [&](const DeviceInfo& other) {
    return other.id != id && common_name_of(other) == name;
  };
  return std::any_of(devices.begin(), devices.end(), shares_it) ? fmt::format("{} ({})", name, printable(id))
                                                                : name;
}

}  // namespace clsweep
