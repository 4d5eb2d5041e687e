#include "cli/yardsticks.hpp"

#include <fmt/format.h>

#include "cli/installed.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "platform/terminal.hpp"
#include "store/json.hpp"
#include "store/result_file.hpp"
#include "store/soundness.hpp"

namespace clsweep {
namespace {

// As for `compare`, a folder stands for the .json files that lie directly in it.
std::vector<std::filesystem::path> result_files_at(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_directory(path, error)) return {path};
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
    const std::filesystem::path& file = entry.path();
    const std::string name = file.filename().string();
    if (name.ends_with(".json") && !name.starts_with('.') && name != "schema.json") files.push_back(file);
  }
  if (error) throw UsageError(fmt::format("cannot read '{}': {}", path.string(), error.message()));
  if (files.empty()) {
    throw UsageError(
        fmt::format("--against: the folder '{}' holds no .json file; name a file that clsweep check "
                    "or clsweep run wrote",
                    path.string()));
  }
  std::ranges::sort(files);
  return files;
}

// A folder may hold a whole cluster's files, with every sample of every case.
Run without_bulk(Run run) {
  Run kept{.devices = std::move(run.devices)};
  for (Result& result : run.results) {
    if (!result.ok() || !result.spec.role || result.spec.variant != Variant::tuned) continue;
    result.seconds = result.seconds->scaled(1);
    kept.results.push_back(std::move(result));
  }
  return kept;
}

}  // namespace

std::vector<Yardstick> named_yardsticks(const std::vector<std::string>& against) {
  std::vector<Yardstick> yardsticks;
  for (const std::string& place : against) {
    // Only the file's name is kept, since results get published.
    for (const auto& file : result_files_at(place))
      yardsticks.push_back({file.filename().string(), false, without_bulk(read_result_file(file))});
  }
  return yardsticks;
}

std::vector<Yardstick> collected_yardsticks(const std::vector<DeviceInfo>& devices) {
  const std::filesystem::path path = installed_path("yardsticks.jsonl");
  std::vector<Yardstick> yardsticks;
  if (!std::filesystem::exists(path)) {
    print_note(
        fmt::format("{} is missing, so speeds are not held against the results collection. Install "
                    "clsweep with cmake --install, or copy that file beside the program.",
                    path.string()));
    return yardsticks;
  }
  try {
    for (const std::string& line : split(read_file(path, 512 * MiB), '\n')) {
      if (line.empty()) continue;
      const Json json = parse_saved_json(line);
      Yardstick yardstick{.name = json.at("name"), .collected = true};
      Run& run = yardstick.run;
      decode(json.at("devices"), run.devices);
      if (std::ranges::none_of(devices, [&](auto& device) { return has_model(run.devices, device); }))
        continue;
      decode(json.at("cases"), run.results);
      require_sound(run);
      yardsticks.push_back(std::move(yardstick));
    }
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("the results collection '{}' is damaged ({}); install clsweep again",
                                 path.string(), printable(error.what())));
  }
  return yardsticks;
}

}  // namespace clsweep
