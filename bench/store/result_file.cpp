#include "store/result_file.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "store/advice_json.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

Json benchmark_context(const Run& run, const BenchmarkStyle& style) {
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
  return context;
}

Json encode_rows(const Run& run, const BenchmarkStyle& style) {
  Json rows = Json::array();
  for (const BenchmarkRow& row : benchmark_rows(run, style)) {
    Json json = {{"name", row.name()},
                 {"family_index", row.family},
                 {"per_family_instance_index", 0},
                 {"run_name", row.result->spec.name},
                 {"run_type", row.aggregate.empty() ? "iteration" : "aggregate"},
                 {"repetitions", row.repetitions},
                 {"threads", 1}};
    if (row.aggregate.empty()) {
      json["repetition_index"] = row.repetition;
    } else {
      json["aggregate_name"] = row.aggregate;
      json["aggregate_unit"] = row.aggregate == "cv" ? "percentage" : "time";
    }
    json["iterations"] = row.iterations;
    json["real_time"] = json["cpu_time"] = row.time;
    json["time_unit"] = style.time_unit;
    if (row.bytes_per_second) json["bytes_per_second"] = *row.bytes_per_second;
    if (row.ops_per_second) json["items_per_second"] = *row.ops_per_second;
    rows.push_back(std::move(json));
  }
  return rows;
}

// The parser does not recurse, but copying and destroying a value does.
void require_shallow(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string && c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string) depth += (c == '[' || c == '{') ? 1 : (c == ']' || c == '}') ? -1 : 0;
    if (depth > 32) throw std::invalid_argument("it nests more than 32 levels deep");
  }
}

Group group_of(const std::string& name) {
  for (const Workload& workload : built_in_workloads()) {
    if (workload.name == name) return workload.group;
  }
  return Group::user;
}

void require_sound(const Run& run, const Result& result) {
  const Case& spec = result.spec;
  const auto is_range = [](const Extent& extent) { return extent.size() <= 3 && count_of(extent) > 0; };
  const bool timed = result.seconds && result.seconds->median > 0 && result.wall_seconds > 0;
  if (spec.size.empty() || !is_range(spec.size) || !is_range(spec.local) || (result.ok() && !timed)) {
    throw std::invalid_argument(fmt::format("the case '{}' lacks a size or a time", spec.name));
  }
  static_cast<void>(run.device(spec.device));
}

}  // namespace

std::string result_file_text(const Run& run, const Advice& advice, const BenchmarkStyle& style) {
  // A member at a time: an object that grows copies the large arrays that it already holds.
  std::string text = fmt::format("{{\n\"format\": {}", result_format);
  const auto add = [&](const char* name, const Json& value, int depth) {
    text += fmt::format(",\n\"{}\": {}", name, json_lines(value, depth));
    text.pop_back();
  };
  add("context", benchmark_context(run, style), 1);
  add("run", encode(run.info), 2);
  add("devices", encode(run.devices), 2);
  add("advice", encode(advice), 2);
  add("cases", encode(run.results), 1);
  add("benchmarks", encode_rows(run, style), 1);
  return text + "\n}\n";
}

Run read_result_file(const std::filesystem::path& path) {
  const std::string text = read_file(path, 512 * MiB);
  try {
    if (trim(text.substr(0, KiB)).empty()) throw std::invalid_argument("it is empty");
    require_shallow(text);
    const Json json = Json::parse(text, nullptr, false);
    if (json.is_discarded()) throw std::invalid_argument("it is cut short, or is not JSON in UTF-8");
    if (!json.contains("format") || !json["format"].is_number_integer()) {
      throw std::invalid_argument("it is not a clsweep result file");
    }
    if (json["format"] > result_format) {
      throw std::invalid_argument(
          fmt::format("its format {} is newer than this clsweep's {}; use a newer clsweep",
                      json_text(json["format"]), result_format));
    }
    Run run;
    decode(json.at("run"), run.info);
    decode(json.at("devices"), run.devices);
    decode(json.at("cases"), run.results);
    for (size_t k = 0; k < run.results.size(); ++k) {
      if (!json["cases"][k].contains("group"))
        run.results[k].spec.group = group_of(run.results[k].spec.workload);
      require_sound(run, run.results[k]);
    }
    return run;
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("cannot read '{}': {}", path.string(), printable(error.what())));
  }
}

std::string advice_json(const Advice& advice) { return json_lines(encode(advice), 2); }

std::string benchmark_json(const Run& run, const BenchmarkStyle& style) {
  return json_lines({{"context", benchmark_context(run, style)}, {"benchmarks", encode_rows(run, style)}}, 2);
}

}  // namespace clsweep
