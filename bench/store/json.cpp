#include "store/json.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "store/migration.hpp"

namespace clsweep {

CLSWEEP_FIELDS(Cache, level, bytes)
CLSWEEP_FIELDS(TheoreticalPeaks, gb_per_s, gflops_f32, source)
CLSWEEP_FIELDS(DeviceInfo, id, kind, name, board_name, vendor, driver, version, platform, pci_address, uuid,
               lookalikes, unusable, compute_units, clock_mhz, memory_bytes, max_alloc_bytes,
               local_memory_bytes, constant_memory_bytes, max_work_group_size, max_work_item_sizes, fp64,
               fp16, int64, packed_dot, max_image_size, compute_capability, rounds_toward_zero,
               flushes_subnormals, unified_memory, caches, cache_bytes, cache_source, driver_cache_bytes,
               theoretical, conditions)
CLSWEEP_FIELDS(Estimate, median, min, low, high, samples)
CLSWEEP_FIELDS(BlockTimes, rounds, seconds, wall_seconds, span_seconds)
CLSWEEP_FIELDS(TunedForm, name, kernel, build_options, ptx_target, global, candidates)

template <class F>
void fields(const F& field, Result& result) {
  fields(field, result.spec);
  field("status", result.status);
  field("reason", result.reason);
  field("reason_code", result.cause);
  field("check", result.check);
  field("bytes", result.bytes);
  field("ops", result.ops);
  field("working_set_bytes", result.working_set_bytes);
  field("regime", result.regime);
  field("timer", result.timer);
  field("seconds", result.seconds);
  field("wall_seconds", result.wall_seconds);
  field("blocks", result.blocks);
  field("disturbed", result.disturbed);
  field("launches_per_sample", result.launches_per_sample);
  field("zero_copy", result.zero_copy);
  field("pending", result.pending);
  field("form", result.form);
  field("metrics", result.metrics);
  field("conditions", result.conditions);
  field("audit", result.audit);
}

CLSWEEP_FIELDS(SearchedSpace, device, size, cold, combinations, valid)
CLSWEEP_FIELDS(RunInfo, version, date, seed, complete, label, command, users_kernel, inputs, spaces, options,
               seconds, compiler, flags, build_type, os, conditions, busy, problems, warnings)

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

namespace {

void append_lines(const Json& value, int depth, const std::string& indent, std::string& text) {
  const bool is_list_of_values = value.is_array() && !value.empty() && value.front().is_number();
  if (depth == 0 || !value.is_structured() || value.empty() || is_list_of_values) {
    text += json_text(value);
    return;
  }
  text += value.is_array() ? '[' : '{';
  const char* separator = "\n";
  for (const auto& member : value.items()) {
    text += std::exchange(separator, ",\n") + indent + "  ";
    if (value.is_object()) text += json_text(member.key()) + ": ";
    append_lines(member.value(), depth - 1, indent + "  ", text);
  }
  text += "\n" + indent + (value.is_array() ? ']' : '}');
}

// A number or a boolean only if it would be read back as the very same text.
Json typed(const std::string& text) {
  if (text == "true" || text == "false") return text == "true";
  if (to_double(text)) {
    Json number = Json::parse(text, nullptr, false);
    if (number.is_number() && json_text(number) == text) return number;
  }
  return text;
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

}  // namespace

Json parse_saved_json(const std::string& text) {
  require_shallow(text);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw std::invalid_argument("it is cut short");
    const std::string_view before = std::string_view(text).substr(0, std::max<size_t>(error.byte, 1) - 1);
    throw std::invalid_argument(fmt::format("it is not JSON in UTF-8 or UTF-16, from '{}' in line {}",
                                            split(text.substr(before.size(), 16), '\n')[0],
                                            std::count(before.begin(), before.end(), '\n') + 1));
  }
}

std::string json_lines(const Json& value, int depth) {
  std::string text;
  append_lines(value, depth, "", text);
  return text + "\n";
}

Json encode(const Facts& facts) {
  Json object = Json::object();
  for (const auto& [name, text] : facts) object[name] = typed(text);
  return object;
}

void decode(const Json& json, Facts& facts) {
  for (const auto& [name, value] : json.get_ref<const Json::object_t&>()) {
    facts[name] = value.is_string() ? value.get<std::string>() : json_text(value);
  }
}

Json encode(const Result& result) {
  Json json = encode<Result>(result);
  if (result.spec.local.empty()) json["local"] = nullptr;
  if (result.form && result.form->global.empty()) json["form"]["global"] = nullptr;
  for (const char* of_tune : {"global", "trial", "audit"}) {
    if (json[of_tune].is_null()) json.erase(of_tune);
  }
  json["gb_per_s"] = encode(result.gb_per_s());
  json["gops"] = encode(result.gops());
  json["noisy"] = result.noisy();
  json["notes"] = json["note_codes"] = Json::array();
  for (const Note& note : result.notes) {
    json["notes"].push_back(note.text);
    json["note_codes"].push_back(name_of(note.code));
  }
  return json;
}

Json encode(const DeviceInfo& device) { return encode<DeviceInfo>(device); }
Json encode(const RunInfo& info) { return encode<RunInfo>(info); }
void decode(const Json& json, DeviceInfo& device) { decode<DeviceInfo>(json, device); }
void decode(const Json& json, Result& result) {
  decode<Result>(json, result);
  std::vector<std::string> texts;
  std::vector<Note::Code> codes;
  FieldReader{json}("notes", texts);
  FieldReader{json}("note_codes", codes);
  codes.resize(texts.size(), Note::Code::other);
  for (size_t k = 0; k < texts.size(); ++k) result.notes.push_back({codes[k], texts[k]});
  migrate(json, result);
}

void decode(const Json& json, RunInfo& info) {
  decode<RunInfo>(json, info);
  migrate(json, info);
}

}  // namespace clsweep
