#include "cli/t1_node.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "platform/files.hpp"
#include "store/t4.hpp"

namespace clsweep {

Json read_t1_file(const std::string& path) {
  const auto refusal = [&](std::string_view why) { return UsageError(fmt::format("'{}' {}", path, why)); };
  const std::string fix = "; give tune a kernel's source or a T1 problem";
  if (is_t4_file(path)) throw refusal("holds T4 results" + fix);
  const std::string head = InputFile(path).head(4 * KiB);
  if (head.starts_with("{\n\"format\": "))
    throw refusal("is a clsweep result file, which advise, table and report read" + fix);
  const auto text = as_utf8(read_file(path, max_t1_bytes));
  if (!text) throw refusal("is neither UTF-8 nor UTF-16; save it as UTF-8");
  if (trim(*text).empty()) throw refusal("is empty" + fix);
  try {
    Json json = parse_saved_json(*text);
    if (json.contains("KernelSpecification")) return json;
    throw refusal(json.contains("format") && json.contains("cases")
                      ? "is a clsweep result file" + fix
                      : "has no KernelSpecification, so it is not a T1 problem");
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("cannot read '{}': {}", path, printable(error.what())));
  } catch (const Json::out_of_range&) {
    throw refusal("has a number that is too large");
  }
}

std::optional<T1Node> T1Node::find(const std::string& name) const {
  if (!json_->is_object()) refuse("it must be an object, in { }");
  const auto found = json_->find(name);
  if (found == json_->end() || found->is_null()) return std::nullopt;
  return T1Node(*found, place_.empty() ? name : place_ + "." + name);
}

T1Node T1Node::at(const std::string& name) const {
  const auto found = find(name);
  if (!found) refuse(fmt::format("it has no {}; add one", name));
  return *found;
}

std::vector<T1Node> T1Node::items(const std::string& name) const {
  const auto list = find(name);
  if (!list) return {};
  if (!list->json_->is_array()) return {*list};
  std::vector<T1Node> all;
  for (const Json& item : *list->json_)
    all.emplace_back(item, fmt::format("{}[{}]", list->place_, all.size()));
  return all;
}

std::string T1Node::text_or(const std::string& name, const std::string& otherwise) const {
  const auto found = find(name);
  return found ? found->text() : otherwise;
}

std::string T1Node::text() const {
  std::string text = json_->is_string() ? json_->get<std::string>() : json_text(*json_);
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  if (printable(text) != text) refuse("it has a control character; remove it");
  return trim(text);
}

double T1Node::number() const {
  const auto value = to_double(text());
  if (!value) refuse(fmt::format("'{}' is not a number", text()));
  return *value;
}

std::string T1Node::expression(const T1Names& names) const {
  const std::string python = text();
  if (python.empty()) refuse("it is empty");
  return reading([&] { return from_python(python, names); });
}

void T1Node::refuse(std::string_view why) const {
  throw UsageError(place_.empty() ? std::string(why) : fmt::format("{}: {}", place_, why));
}

}  // namespace clsweep
