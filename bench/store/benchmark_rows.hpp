// Results in Google Benchmark's terms. Its own reporters would divide rates by CPU time, write NaN, and
// name the host.
#pragma once

#include "model/result.hpp"

namespace clsweep {

struct BenchmarkStyle {
  bool each_repetition = false;  // a row for each sample and then aggregates, in place of one for the median
  bool aggregates_only = false;
  std::string time_unit = "ns";
  std::map<std::string, std::string> context;
};

struct BenchmarkRow {
  const Result* result = nullptr;
  uint64_t family = 0;
  uint64_t repetitions = 1;
  uint64_t repetition = 0;
  std::string aggregate;  // mean, median, stddev, cv, or empty
  uint64_t iterations = 0;
  double time = 0;  // in the style's unit; for cv, a ratio
  std::optional<double> bytes_per_second;
  std::optional<double> ops_per_second;

  [[nodiscard]] std::string name() const {
    return result->spec.name + (aggregate.empty() ? "" : "_" + aggregate);
  }
};

// For ok cases only.
std::vector<BenchmarkRow> benchmark_rows(const Run& run, const BenchmarkStyle& style);

std::string benchmark_csv(const Run& run, const BenchmarkStyle& style);
std::string benchmark_console(const Run& run, const BenchmarkStyle& style);

}  // namespace clsweep
