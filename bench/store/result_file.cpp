#include "store/result_file.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "store/advice_json.hpp"
#include "store/checkup_json.hpp"
#include "store/soundness.hpp"

namespace clsweep {
namespace {

// Other programs may write 1.0 or 1e3 for a whole number. Depth is bounded by the parser.
void make_whole(Json& value) {
  if (value.is_number_float()) {
    const double number = value;
    if (number == std::floor(number) && std::abs(number) <= 0x1p53) value = static_cast<int64_t>(number);
  } else if (value.is_structured()) {
    for (Json& member : value) make_whole(member);
  }
}

// A macro's value is text, and only the case's name still shows whether it was 2 or 2.0.
void respell_params(Case& spec) {
  for (const std::string& part : split(spec.name, '/')) {
    const std::vector<std::string> pair = split(part, ':');
    const auto param = spec.params.find(pair[0]);
    if (pair.size() == 2 && param != spec.params.end() && to_double(pair[1]) &&
        to_double(pair[1]) == to_double(param->second))
      param->second = pair[1];
  }
}

}  // namespace

std::string result_file_text(const Run& run, const Advice& advice, const BenchmarkStyle& style) {
  // A member at a time: an object that grows copies the large arrays that it already holds.
  std::string text = fmt::format("{{\n\"format\": {}", result_format);
  const auto add = [&](const char* name, const std::string& value) {
    text += fmt::format(",\n\"{}\": {}", name, value);
    text.pop_back();
  };
  add("context", benchmark_context_json(run, style));
  add("run", json_lines(encode(run.info), 2));
  add("devices", json_lines(encode(run.devices), 2));
  if (run.check) add("check", checkup_json(*run.check));
  add("advice", advice_json(advice));
  add("cases", json_lines(encode(run.results), 1));
  if (!run.unfinished.empty()) add("unfinished", json_lines(encode(run.unfinished), 1));
  add("benchmarks", benchmark_rows_json(run, style));
  return text + "\n}\n";
}

Run read_result_file(const std::filesystem::path& path) {
  const std::string text = as_utf8(read_file(path == "-" ? "/dev/stdin" : path, 512 * MiB)).value_or("?");
  try {
    if (trim(text.substr(0, KiB)).empty()) throw std::invalid_argument("it is empty");
    Json json = parse_saved_json(text);
    make_whole(json);
    if (json.contains("format") && json["format"].is_string() && json.contains("cases"))
      throw std::invalid_argument("its numbers are in quotes; save them as numbers");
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
    FieldReader{json}("unfinished", run.unfinished);
    FieldReader{json}("check", run.check);
    for (Result& result : run.results) respell_params(result.spec);
    require_sound(run);
    return run;
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("cannot read '{}': {}", path.string(), printable(error.what())));
  }
}

std::string checkup_json(const Checkup& checkup) { return json_lines(encode(checkup), 5); }

std::string advice_json(const Advice& advice) { return json_lines(encode(advice), 2); }

}  // namespace clsweep
