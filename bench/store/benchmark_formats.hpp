// The ok cases of a run, written by Google Benchmark's own reporters.
#pragma once

#include "model/result.hpp"

namespace clsweep {

enum class BenchmarkFormat { json, csv, console };
enum class TimeUnit { ns, us, ms, s };
constexpr auto names(BenchmarkFormat /*tag*/) { return std::array{"json", "csv", "console"}; }
constexpr auto names(TimeUnit /*tag*/) { return std::array{"ns", "us", "ms", "s"}; }

struct BenchmarkStyle {
  bool each_repetition = false;  // a row for each sample and then aggregates, in place of one for the median
  bool aggregates_only = false;
  TimeUnit time_unit = TimeUnit::ns;
  std::map<std::string, std::string> context;
};

std::string benchmark_output(const Run& run, const BenchmarkStyle& style, BenchmarkFormat format);

// The cases' names, as --benchmark_list_tests gives them.
std::string benchmark_list(const std::vector<Case>& plan, BenchmarkFormat format);

// The two members of the JSON format, which a result file holds too.
std::string benchmark_context_json(const Run& run, const BenchmarkStyle& style);
std::string benchmark_rows_json(const Run& run, const BenchmarkStyle& style);

}  // namespace clsweep
