#include "store/benchmark_formats.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <sstream>

#include "model/text.hpp"
#include "store/json.hpp"

namespace clsweep {
namespace {

using Row = benchmark::BenchmarkReporter::Run;

// The library would divide rates by CPU time, and its console would show them in powers of 1024. So the
// rows hold plain numbers, and a rate that means nothing is left out.
std::vector<Row> rows_of(const Result& result, int64_t family, const BenchmarkStyle& style,
                         BenchmarkFormat format) {
  const bool for_people = format == BenchmarkFormat::console;
  constexpr std::array units = {benchmark::kNanosecond, benchmark::kMicrosecond, benchmark::kMillisecond,
                                benchmark::kSecond};
  const std::vector<double>& samples = result.seconds->samples;
  const auto count = static_cast<int64_t>(samples.size());
  Row row{};
  row.run_name.function_name = result.spec.name;
  row.family_index = family;
  row.per_family_instance_index = row.repetition_index = 0;
  row.repetitions = 1;
  row.iterations = static_cast<int64_t>(result.launches_per_sample);
  row.time_unit = units[static_cast<size_t>(style.time_unit)];

  std::vector<Row> rows;
  const auto add = [&](double seconds, bool has_rates) {
    Row& added = rows.emplace_back(row);
    const bool is_share = row.aggregate_unit == benchmark::kPercentage;
    added.real_accumulated_time = added.cpu_accumulated_time =
        is_share ? seconds : seconds * static_cast<double>(row.iterations);
    for (const auto& [rate, name, short_name] : {std::tuple(result.gb_per_s(), "bytes_per_second", "GB/s"),
                                                 std::tuple(result.gops(), "items_per_second", "GOP/s")}) {
      if (!rate || !has_rates) continue;
      added.counters[for_people ? short_name : name] =
          *rate * result.seconds->median / seconds * (for_people ? 1 : 1e9);
    }
  };
  if (!style.each_repetition || count < 2) {
    row.iterations = std::max<int64_t>(row.iterations * count, 1);
    add(result.seconds->median, true);
    return rows;
  }

  row.repetitions = count;
  for (; !style.aggregates_only && row.repetition_index < count; ++row.repetition_index) {
    add(samples[static_cast<size_t>(row.repetition_index)], true);
  }
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(count);
  const double deviation = deviation_of(samples);
  row.run_type = Row::RT_Aggregate;
  row.iterations = count;
  for (const auto& [name, value] : {std::pair{"mean", mean},
                                    {"median", result.seconds->median},
                                    {"stddev", deviation},
                                    {"cv", deviation / mean}}) {
    row.aggregate_name = name;
    // The CSV reporter of version 1.7 takes a share for a time, and would scale it to the time unit.
    const bool is_share = row.aggregate_name == "cv";
    const bool as_time = is_share && format == BenchmarkFormat::csv;
    if (is_share && !as_time) row.aggregate_unit = benchmark::kPercentage;
    add(as_time ? value / benchmark::GetTimeUnitMultiplier(row.time_unit) : value,
        row.aggregate_name.starts_with('m'));
  }
  return rows;
}

// Hands the reporter one case at a time, and `take` what it wrote.
void report(const Run& run, const BenchmarkStyle& style, benchmark::BenchmarkReporter& reporter,
            BenchmarkFormat format, const std::function<void(const std::string&)>& take) {
  std::ostringstream out;
  out.precision(17);
  reporter.SetOutputStream(&out);
  int64_t family = 0;
  for (const Result& result : run.results) {
    if (!result.ok()) continue;
    out.str("");
    reporter.ReportRuns(rows_of(result, family++, style, format));
    take(out.str());
  }
}

// Without the library's context, which names the host and the program's folder.
class Console final : public benchmark::ConsoleReporter {
 public:
  explicit Console(const clsweep::Run& run) : ConsoleReporter(OO_None) {
    constexpr size_t longest_suffix = std::string_view("_median").size();
    for (const Result& result : run.results) {
      name_field_width_ = std::max(name_field_width_, result.spec.name.size() + longest_suffix);
    }
  }
};

}  // namespace

std::string benchmark_context_json(const Run& run, const BenchmarkStyle& style) {
  const auto cpu =
      std::find_if(run.devices.begin(), run.devices.end(), [](const auto& d) { return d.is_cpu(); });
  const Json conditions = encode(run.info.conditions);
  Json context = {{"date", run.info.date},
                  {"executable", "clsweep"},
                  {"num_cpus", conditions.value("hardware_threads", Json(1))},
                  {"mhz_per_cpu", cpu == run.devices.end() ? 0 : cpu->clock_mhz},
                  {"cpu_scaling_enabled",
                   !contains(std::array{"performance", "unknown"}, conditions.value("governor", "unknown"))},
                  {"caches", Json::array()},
                  {"load_avg", Json::array({conditions.value("load_average", Json(0))})},
                  {"library_build_type", run.info.build_type == "Debug" ? "debug" : "release"}};
  for (const auto& [name, value] : style.context) context[name] = value;
  return json_lines(context, 1);
}

std::string benchmark_rows_json(const Run& run, const BenchmarkStyle& style) {
  std::string text;
  benchmark::JSONReporter reporter;
  report(run, style, reporter, BenchmarkFormat::json, [&](const std::string& written) {
    for (const Json& row : Json::parse("[" + written.substr(written.find('{')) + "]")) {
      text += (text.empty() ? "\n  " : ",\n  ") + json_text(row);
    }
  });
  return "[" + text + "\n]\n";
}

// Older versions of the library list only in plain text. These are the forms of the newer ones.
std::string benchmark_list(const std::vector<Case>& plan, BenchmarkFormat format) {
  if (format == BenchmarkFormat::json) {
    Json rows = Json::array();
    for (const Case& spec : plan) rows.push_back({{"name", spec.name}});
    return json_lines({{"benchmarks", rows}}, 2);
  }
  const bool csv = format == BenchmarkFormat::csv;
  std::string text = csv ? "name\n" : "";
  for (const Case& spec : plan) text += csv ? "\"" + spec.name + "\"\n" : spec.name + "\n";
  return text;
}

std::string benchmark_output(const Run& run, const BenchmarkStyle& style, BenchmarkFormat format) {
  if (format == BenchmarkFormat::json) {
    return fmt::format("{{\n\"context\": {},\n\"benchmarks\": {}}}\n",
                       trim(benchmark_context_json(run, style)), benchmark_rows_json(run, style));
  }
  std::string text;
  const auto take = [&](const std::string& written) { text += written; };
  if (format == BenchmarkFormat::console) {
    Console reporter(run);
    report(run, style, reporter, format, take);
    return text;
  }
  // The library marks CSV as deprecated, and still offers it behind its own flag.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  benchmark::CSVReporter reporter;
#pragma GCC diagnostic pop
  report(run, style, reporter, format, take);
  return text;
}

}  // namespace clsweep
