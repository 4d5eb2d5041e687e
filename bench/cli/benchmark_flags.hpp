// Google Benchmark's command-line flags. The supervisor answers them itself: no one process runs all cases.
#pragma once

#include "store/benchmark_rows.hpp"

namespace clsweep {

struct BenchmarkFlags {
  bool list_tests = false;
  std::optional<std::string> out;
  std::string out_format = "json";
  std::optional<std::string> format;  // printed in place of the summary
  std::optional<bool> colour;
  bool display_aggregates_only = false;
  BenchmarkStyle style;
};

// Removes the flags from `words`. Those that change what is measured go into `options`.
BenchmarkFlags take_benchmark_flags(std::vector<std::string>& words, OptionValues& options);

// Keeps the cases whose names match the regular expression or, after a leading '-', do not.
void apply_benchmark_filter(const std::string& filter, std::vector<Case>& plan);

// `format` is json, csv or console.
std::string benchmark_output(const Run& run, const BenchmarkStyle& style, std::string_view format);

}  // namespace clsweep
