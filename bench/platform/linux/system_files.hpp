// The small text files in which a kernel describes the machine. One that cannot be read is empty.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clsweep {

// The rest of the first line of `file` that starts with `key`.
std::string value_in(const std::filesystem::path& file, std::string_view key = "");
std::optional<uint64_t> number_in(const std::filesystem::path& file, std::string_view key = "");

// From the first of the files that has a number above zero, which is no answer from a sensor.
std::optional<double> first_amount(std::initializer_list<std::filesystem::path> files, double divisor = 1);

bool is_there(const std::filesystem::path& file);

// Those whose names start with `prefix`, in order.
std::vector<std::filesystem::path> entries(const std::filesystem::path& folder, std::string_view prefix = "");

}  // namespace clsweep
