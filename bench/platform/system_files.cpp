#include "platform/system_files.hpp"

#include <algorithm>
#include <fstream>

#include "model/text.hpp"

namespace clsweep {

std::string value_in(const std::filesystem::path& file, std::string_view key) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with(key)) return trim(line.substr(key.size()));
  }
  return {};
}

std::optional<uint64_t> number_in(const std::filesystem::path& file, std::string_view key) {
  return to_unsigned(split(value_in(file, key), ' ')[0]);
}

std::vector<std::filesystem::path> entries(const std::filesystem::path& folder, std::string_view prefix) {
  std::error_code missing;
  std::vector<std::filesystem::path> found(std::filesystem::directory_iterator(folder, missing), {});
  std::erase_if(found, [&](const auto& entry) { return !entry.filename().string().starts_with(prefix); });
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace clsweep
