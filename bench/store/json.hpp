// JSON for this folder's types. Each type lists its fields once, in a `fields` function that serves both
// writing and reading.
#pragma once

#include <nlohmann/json.hpp>

#include "model/result.hpp"

namespace clsweep {

using Json = nlohmann::ordered_json;

// Compact, and valid whatever bytes a string holds.
std::string json_text(const Json& value);

// One array element or object member a line, down to `depth` levels.
std::string json_lines(const Json& value, int depth);

// Of a file that users keep. Throws std::invalid_argument, which says where it stops being JSON.
Json parse_saved_json(const std::string& text);

// Defined in json.cpp, to be compiled once.
Json encode(const DeviceInfo& device);
Json encode(const Result& result);
Json encode(const RunInfo& info);
Json encode(const Facts& facts);
void decode(const Json& json, DeviceInfo& device);
void decode(const Json& json, Result& result);
void decode(const Json& json, RunInfo& info);
void decode(const Json& json, Facts& facts);

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
Json encode(const T& value);
template <class T>
void decode(const Json& json, T& value);

struct FieldWriter {
  Json& object;
  template <class T>
  void operator()(const char* name, const T& value) const {
    object[name] = encode(value);
  }
};

// A missing or null field keeps its default.
struct FieldReader {
  const Json& object;
  template <class T>
  void operator()(const char* name, T& value) const {
    if (const auto found = object.find(name); found != object.end() && !found->is_null())
      decode(*found, value);
  }
};

template <class T>
Json encode(const T& value) {
  if constexpr (Named<T>) {
    return name_of(value);
  } else if constexpr (is_a<T, std::optional>) {
    return value ? encode(*value) : Json();
  } else if constexpr (is_a<T, std::vector>) {
    Json array = Json::array();
    for (const auto& element : value) array.push_back(encode(element));
    return array;
  } else if constexpr (is_a<T, std::map>) {
    Json object = Json::object();
    for (const auto& [name, member] : value) object[name] = encode(member);
    return object;
  } else if constexpr (std::is_aggregate_v<T>) {
    Json object = Json::object();
    fields(FieldWriter{object}, const_cast<T&>(value));  // NOLINT(*-const-cast): the writer only reads
    return object;
  } else {
    return value;
  }
}

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (Named<T>) {
    const auto named = from_name<T>(json.get<std::string>());
    if (!named) throw std::invalid_argument("the name " + json_text(json) + " is unknown");
    value = *named;
  } else if constexpr (is_a<T, std::optional>) {
    typename T::value_type inner{};
    decode(json, inner);
    value = std::move(inner);
  } else if constexpr (is_a<T, std::vector>) {
    for (const Json& element : json.get_ref<const Json::array_t&>()) decode(element, value.emplace_back());
  } else if constexpr (is_a<T, std::map>) {
    for (const auto& [name, member] : json.get_ref<const Json::object_t&>()) decode(member, value[name]);
  } else if constexpr (std::is_aggregate_v<T>) {
    fields(FieldReader{json}, value);
  } else {
    json.get_to(value);
  }
}

// The `fields` of a type whose members have the names that they have in JSON.
#define CLSWEEP_FIELD(name) field(#name, value.name);
#define CLSWEEP_EACH_FIELD(...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(CLSWEEP_FIELD, __VA_ARGS__))
#define CLSWEEP_FIELDS(Type, ...)                                                             \
  template <class F>                                                                          \
  void fields(const F& field, Type& value) { /* NOLINT(bugprone-macro-parentheses): a type */ \
    CLSWEEP_EACH_FIELD(__VA_ARGS__)                                                           \
  }

CLSWEEP_FIELDS(Platform, name, vendor, version)
CLSWEEP_FIELDS(Timing, launches, total_wall, total_event, fastest_wall, fastest_event, impossible_event)
CLSWEEP_FIELDS(Block, round, at_seconds, disturbed, samples, checked)
CLSWEEP_FIELDS(OtherLoad, seconds, cores)
CLSWEEP_FIELDS(Note, code, text)

template <class F>
void fields(const F& field, Choice& choice) {
  field("tuned", choice.form.tuned);
  field("values", choice.form.values);
  field("local", choice.form.local);
  field("steps", choice.form.steps);
  field("label", choice.form.label);
  field("candidates", choice.candidates);
  field("notes", choice.notes);
}

CLSWEEP_FIELDS(Unfinished, work, choice, blocks)
CLSWEEP_FIELDS(Trial, number, by_chance, raced, seconds, compile_seconds)
CLSWEEP_FIELDS(Case, name, workload, group, type, variant, device, size, local, params, role, twin, global,
               trial)

}  // namespace clsweep
