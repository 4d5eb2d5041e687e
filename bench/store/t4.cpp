#include "store/t4.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/tuning.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "store/json.hpp"

namespace clsweep {
namespace {

constexpr double t4_units_per_second = 1000;

bool has_t4_entry(const Result& result) {
  constexpr std::array untried = {Cause::given_up, Cause::budget, Cause::interrupted};
  return !result.pending && !(result.cause && contains(untried, *result.cause));
}

const char* t4_invalidity(const Result& result) {
  if (result.ok()) return "correct";
  if (result.cause == Cause::not_built || result.cause == Cause::build_failed) return "compile";
  if (result.status == Status::wrong) return "correctness";
  return result.status == Status::timeout ? "timeout" : "runtime";
}

// What tells the cases of a run apart, besides their macros.
struct T4Axes {
  bool local = false;
  uint64_t dimensions = 1;  // of the range
  bool device = false;
  bool size = false;
  bool cold = false;
};

Json t4_configuration(const Case& spec, const T4Axes& axes) {
  const Params macros = macros_among(spec.params);
  Json configuration = encode(macros);
  const auto add = [&](std::string name, const Json& value) {
    while (macros.contains(name)) name.insert(0, "_");
    configuration[name] = value;
  };
  for (size_t d = 0; axes.local && d < axes.dimensions; ++d)
    add(fmt::format("local_size_{}", "xyz"[d]), d < spec.local.size() ? Json(spec.local[d]) : Json("auto"));
  if (axes.device) add("device", spec.device);
  if (axes.size) add("size", extent_text(spec.size));
  if (axes.cold) add("cold", spec.cold());
  return configuration;
}

Json t4_entry(const Result& result, const T4Axes& axes) {
  Json times = Json::object();
  // The schema has the first name, and both Kernel Tuner and KTT write the second.
  if (const auto& trial = result.spec.trial)
    times["compilation"] = times["compilation_time"] = trial->compile_seconds * t4_units_per_second;
  times["runtimes"] = Json::array();
  Json measurements = Json::array();
  if (result.ok() && result.seconds) {
    for (const double sample : result.seconds->samples)
      times["runtimes"].push_back(sample * t4_units_per_second);
    measurements.push_back(
        {{"name", "time"}, {"value", result.seconds->median * t4_units_per_second}, {"unit", "ms"}});
  }
  return {{"configuration", t4_configuration(result.spec, axes)},
          {"times", times},
          {"invalidity", t4_invalidity(result)},
          {"correctness", result.ok() ? 1 : 0},
          {"measurements", measurements},
          {"objectives", Json::array({"time"})}};
}

Json t4_metadata(const Run& run) {
  Json metadata = {{"timeunit", "milliseconds"},
                   {"autotuner", "clsweep"},
                   {"autotuner_version", run.info.version},
                   {"timestamp", run.info.date},
                   {"compute_api", "OpenCL"}};
  if (run.devices.size() == 1) {
    metadata["device"] = run.devices[0].name;
  } else {
    for (const DeviceInfo& device : run.devices) metadata["devices"][device.id] = device.name;
  }
  return metadata;
}

}  // namespace

bool is_t4_file(const std::filesystem::path& path) {
  // Without zeros and spaces, UTF-16 and every layout look alike.
  std::string head = InputFile(path).head(64 * KiB);
  std::erase_if(head, [](unsigned char c) { return c <= ' '; });
  const auto has = [&](std::string_view part) { return head.find(part) != std::string::npos; };
  return has(R"("results":[{)") ? has(R"("configuration":{)") && has(R"("invalidity":)")
                                : has(R"("results":[])") && has(R"("schema_version":)");
}

void require_t4_place(const std::string& path) {
  if (trim(path).empty() || path == "-") throw UsageError("--t4 takes the name of a file, such as t4.json");
  require_writable(path);
  if (!std::filesystem::exists(path) || trim(InputFile(path).head(4 * KiB)).empty() || is_t4_file(path))
    return;
  throw UsageError(fmt::format(
      "'{}' exists and is not a T4 file, so it is not replaced; name another file, or remove this one",
      path));
}

std::string write_t4(const std::string& path, const UserKernel& user, const Run& run) {
  // The run itself may have put its result file there.
  require_t4_place(path);
  std::vector<const Result*> tried;
  T4Axes axes{.local = user.local.empty(), .dimensions = user.dimensions};
  for (const Result& result : run.results) {
    if (!has_t4_entry(result)) continue;
    tried.push_back(&result);
    axes.device |= result.spec.device != tried[0]->spec.device;
    axes.size |= result.spec.size != tried[0]->spec.size;
    axes.cold |= result.spec.cold() != tried[0]->spec.cold();
  }
  const auto place = [](const Result* result) {
    const Case& spec = result->spec;
    return std::tuple(spec.device, spec.size, spec.cold(), spec.trial ? spec.trial->number : UINT64_MAX);
  };
  std::stable_sort(tried.begin(), tried.end(),
                   [&](const Result* a, const Result* b) { return place(a) < place(b); });
  Json file = {{"schema_version", "1.0.0"}, {"metadata", t4_metadata(run)}, {"results", Json::array()}};
  for (const Result* result : tried) file["results"].push_back(t4_entry(*result, axes));
  replace_file(path, json_lines(file, 2));
  return fmt::format("Wrote {} configuration{} as T4 to {}.\n", tried.size(), tried.size() == 1 ? "" : "s",
                     printable(path));
}

}  // namespace clsweep
