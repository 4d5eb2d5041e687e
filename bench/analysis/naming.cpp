// What the advice calls runs and devices.
#include <fmt/format.h>

#include "analysis/advice.hpp"
#include "model/device_names.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

std::string description_of(const DeviceInfo& device) {
  const std::string& product = device.shown_name();
  if (device.kind == Kind::serial) return product + ", in C++ on one core";
  if (device.kind != Kind::openmp) return product + ", through OpenCL";
  return fmt::format("{}, in C++ with threads ({} usable core{})", product, device.compute_units,
                     device.compute_units == 1 ? "" : "s");
}

// Its label; its file's name if it has none or shares it; and then its position too.
std::vector<std::string> run_names(std::span<const Run> runs, std::vector<std::string> stems) {
  stems.resize(runs.size(), "run");
  std::vector<std::string> names;
  for (size_t k = 0; k < runs.size(); ++k) {
    const std::string label = printable(runs[k].info.label.value_or(""));
    names.push_back(label.empty() ? printable(stems[k]) : label);
  }
  for (const bool by_position : {false, true}) {
    std::map<std::string, size_t> uses;
    for (const std::string& name : names) ++uses[name];
    for (size_t k = 0; k < names.size(); ++k) {
      if (uses[names[k]] > 1)
        names[k] = by_position ? fmt::format("{} #{}", names[k], k + 1) : printable(stems[k]);
    }
  }
  return names;
}

}  // namespace

void add_names(std::span<const Run> runs, const std::vector<std::string>& file_stems, Advice& advice) {
  advice.runs = run_names(runs, file_stems);
  for (uint64_t file = 0; file < runs.size(); ++file) {
    for (const DeviceInfo& device : select_devices(runs[file].devices, {})) {
      advice.devices.push_back({file, device.id, device_label(runs[file].devices, device.id),
                                description_of(device), device.is_host(), device.is_cpu()});
    }
  }
}

const NamedDevice& Advice::device(uint64_t file, const std::string& id) const {
  const auto found = std::find_if(devices.begin(), devices.end(),
                                  [&](auto& one) { return one.file == file && one.id == id; });
  return devices.at(static_cast<size_t>(found - devices.begin()));
}

std::string Advice::in_run(uint64_t file, const std::string& text) const {
  return runs.size() > 1 ? fmt::format("{}: {}", runs[file], text) : text;
}

}  // namespace clsweep
