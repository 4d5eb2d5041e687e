// The result file, as results/schema.json describes it.
#pragma once

#include <filesystem>

#include "analysis/advice.hpp"
#include "store/benchmark_formats.hpp"

namespace clsweep {

constexpr int result_format = 1;

std::string result_file_text(const Run& run, const Advice& advice, const BenchmarkStyle& style);

// Throws a UsageError that names the file and the cause.
Run read_result_file(const std::filesystem::path& path);

std::string advice_json(const Advice& advice);
std::string checkup_json(const Checkup& checkup);

}  // namespace clsweep
