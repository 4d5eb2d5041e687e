#include "store/migration.hpp"

namespace clsweep {

void migrate(const Json& stored, Result& result) {
  if (stored.contains("role")) return;
  for (Note& note : result.notes) {
    if (note.text.starts_with("The driver's event times")) note.code = Note::Code::wall_clock;
    if (note.text.starts_with("The form")) note.code = Note::Code::form_left_out;
    if (note.text.find("implausibly fast") != std::string::npos) note.code = Note::Code::samples_replaced;
  }

  static const Json workloads = Json::parse(first_workloads_json);
  Case& spec = result.spec;
  if (!stored.contains("group")) spec.group = Group::user;
  if (!workloads.contains(spec.workload) || stored.value("group", "") == "user") return;
  const FieldReader declared{workloads[spec.workload]};
  if (!stored.contains("group")) declared("group", spec.group);
  Params role_params;
  declared("role_params", role_params);
  if (includes(spec.params, role_params)) declared("role", spec.role);
  declared("twin", spec.twin);
}

void migrate(const Json& stored, RunInfo& info) {
  if (!stored.contains("users_kernel")) info.users_kernel = info.command.starts_with("clsweep tune");
}

void migrate_samples(const Json& line, UnfinishedCases& unfinished) {
  const auto add = [&](const std::string& name, const Json& sample) {
    Timing timing;
    decode(sample, timing);
    unfinished[name].add({.work = sample.at("work"), .blocks = {{.samples = {timing}}}});
  };
  if (line.contains("sample")) add(line.at("of"), line.at("sample"));
  if (!line.contains("samples")) return;
  for (const auto& [name, samples] : line.at("samples").items()) {
    for (const Json& sample : samples) add(name, sample);
  }
}

}  // namespace clsweep
