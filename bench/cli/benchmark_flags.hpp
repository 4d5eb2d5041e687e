// Google Benchmark's command-line flags. The supervisor answers them itself: no one process runs all cases.
#pragma once

#include "store/benchmark_formats.hpp"

namespace clsweep {

struct BenchmarkFlags {
  bool list_tests = false;
  std::optional<std::string> out;
  BenchmarkFormat out_format = BenchmarkFormat::json;
  std::optional<BenchmarkFormat> format;  // printed in place of the summary
  std::optional<bool> colour;
  bool display_aggregates_only = false;
  BenchmarkStyle style;
};

// Removes the flags from `words`. Those that change what is measured go into `options`.
BenchmarkFlags take_benchmark_flags(std::vector<std::string>& words, OptionValues& options);

}  // namespace clsweep
