#include "store/benchmark_rows.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "cli/text_table.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

void add_rows(BenchmarkRow row, const BenchmarkStyle& style, std::vector<BenchmarkRow>& rows) {
  const Result& result = *row.result;
  const std::vector<double>& samples = result.seconds->samples;
  const auto count = static_cast<double>(samples.size());
  const double unit = style.time_unit == "s"    ? 1
                      : style.time_unit == "ms" ? 1e-3
                      : style.time_unit == "us" ? 1e-6
                                                : 1e-9;
  const auto add = [&](double seconds, bool has_rates) {
    const auto scaled = [&](std::optional<double> rate) {
      return rate && has_rates ? std::optional(*rate * 1e9 * result.seconds->median / seconds) : std::nullopt;
    };
    row.time = row.aggregate == "cv" ? seconds : seconds / unit;
    row.bytes_per_second = scaled(result.gb_per_s());
    row.ops_per_second = scaled(result.gops());
    rows.push_back(row);
  };
  if (!style.each_repetition || samples.size() == 1) {
    row.iterations = result.launches_per_sample * samples.size();
    return add(result.seconds->median, true);
  }
  row.repetitions = samples.size();
  row.iterations = result.launches_per_sample;
  for (; !style.aggregates_only && row.repetition < samples.size(); ++row.repetition)
    add(samples[row.repetition], true);

  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double deviation = std::sqrt(squares / (count - 1));
  row.iterations = samples.size();
  for (const auto& [name, value] : {std::pair{"mean", mean},
                                    {"median", result.seconds->median},
                                    {"stddev", deviation},
                                    {"cv", deviation / mean}}) {
    row.aggregate = name;
    add(value, row.aggregate.starts_with('m'));
  }
}

}  // namespace

std::vector<BenchmarkRow> benchmark_rows(const Run& run, const BenchmarkStyle& style) {
  std::vector<BenchmarkRow> rows;
  uint64_t family = 0;
  for (const Result& result : run.results) {
    if (result.ok()) add_rows({.result = &result, .family = family++}, style, rows);
  }
  return rows;
}

std::string benchmark_csv(const Run& run, const BenchmarkStyle& style) {
  std::string text =
      "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,"
      "error_message\n";
  const auto cell = [](std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; };
  for (const BenchmarkRow& row : benchmark_rows(run, style)) {
    std::string name;
    for (const char c : row.name()) name.append(c == '"' ? 2 : 1, c);
    text += fmt::format("\"{0}\",{1},{2},{2},{3},{4},{5},,,\n", name, row.iterations, row.time,
                        style.time_unit, cell(row.bytes_per_second), cell(row.ops_per_second));
  }
  return text;
}

std::string benchmark_console(const Run& run, const BenchmarkStyle& style) {
  TextTable table({"Benchmark", ">Time", ">Iterations", ">GB/s", ">GOP/s"});
  const auto cell = [](std::optional<double> rate) { return rate ? significant(*rate / 1e9, 3) : ""; };
  for (const BenchmarkRow& row : benchmark_rows(run, style)) {
    const std::string time = row.aggregate == "cv" ? significant(100 * row.time, 3) + " %"
                                                   : significant(row.time, 3) + " " + style.time_unit;
    table.add({row.name(), time, std::to_string(row.iterations), cell(row.bytes_per_second),
               cell(row.ops_per_second)});
  }
  return table.text();
}

}  // namespace clsweep
