#include "platform/linux/system_files.hpp"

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

std::optional<double> first_amount(std::initializer_list<std::filesystem::path> files, double divisor) {
  for (const auto& file : files) {
    if (const uint64_t number = number_in(file).value_or(0); number > 0)
      return static_cast<double>(number) / divisor;
  }
  return std::nullopt;
}

bool is_there(const std::filesystem::path& file) {
  std::error_code hidden;
  return std::filesystem::exists(file, hidden);
}

std::vector<std::filesystem::path> entries(const std::filesystem::path& folder, std::string_view prefix) {
  std::error_code missing;
  std::vector<std::filesystem::path> found(std::filesystem::directory_iterator(folder, missing), {});
  std::erase_if(found, [&](const auto& entry) { return !entry.filename().string().starts_with(prefix); });
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace clsweep
