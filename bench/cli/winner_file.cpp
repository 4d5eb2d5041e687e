#include "cli/winner_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/tuning.hpp"
#include "cli/outputs.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "platform/wrapping.hpp"
#include "store/json.hpp"

namespace clsweep {
namespace {

std::string extension_of(const std::string& path) {
  return lower(std::filesystem::path(path).extension().string());
}

// Of several searches: warm before cold, then the largest size, then the fastest device.
const FastestCase& foremost_of(const std::vector<FastestCase>& answers) {
  const auto rank = [](const FastestCase& answer) {
    return std::tuple(!answer.subject.params.contains("cold"), count_of(answer.size), -answer.seconds);
  };
  return *std::max_element(answers.begin(), answers.end(),
                           [&](auto& a, auto& b) { return rank(a) < rank(b); });
}

// Not UserKernel::options_for, which names a temporary link.
std::string winning_options(const FastestCase& answer, const UserKernel& user) {
  std::string options;
  for (const auto& [name, value] : macros_among(answer.subject.params))
    options += fmt::format("-D{}={} ", name, value);
  return trim(options + user.build_options);
}

Extent launched_range(const FastestCase& answer) {
  return padded(answer.global.value_or(answer.size), answer.local);
}

std::string place_of(const FastestCase& answer) {
  return fmt::format("{} ({}) at size {}{}", answer.subject.device, answer.subject.device_name,
                     extent_text(answer.size),
                     answer.subject.params.contains("cold") ? " with cold caches" : "");
}

Json winner_json(const FastestCase& answer, const UserKernel& user, const Run& run) {
  return {{"kernel", answer.subject.workload},
          {"macros", encode(macros_among(answer.subject.params))},
          {"build_options", winning_options(answer, user)},
          {"size", answer.size},
          {"global", launched_range(answer)},
          {"local", answer.local.empty() ? Json() : Json(answer.local)},
          {"cold", answer.subject.params.contains("cold")},
          {"device", answer.subject.device},
          {"device_name", answer.subject.device_name},
          {"driver", run.device(answer.subject.device).driver},
          {"seconds", answer.seconds},
          {"raced", answer.raced},
          {"audit", encode(answer.audit)},
          {"case", answer.name}};
}

std::string winners_json(const UserKernel& user, const Run& run, const Advice& advice) {
  Json json = {{"saved_by", winner_mark}};
  json.update(winner_json(foremost_of(advice.fastest), user, run));
  json["complete"] = run.info.complete;
  for (const FastestCase& answer : advice.fastest) json["winners"].push_back(winner_json(answer, user, run));
  return json_lines(json, 3);
}

// Nothing in the text can end the comment, begin another, or form a trigraph.
std::string comment_line(std::string_view words) {
  std::string line = " * ";
  for (const char c : printable(words)) {
    const std::string pair = {line.back(), c};
    if (pair == "*/" || pair == "/*" || pair == "??") line += ' ';
    line += c;
  }
  return line + "\n";
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\' || c == '?') literal += '\\';
    literal += byte < ' ' || byte > '~' ? fmt::format("\\{:03o}", byte) : std::string(1, c);
  }
  return literal + "\"";
}

std::string winner_header(const UserKernel& user, const Run& run, const Advice& advice) {
  const FastestCase& answer = foremost_of(advice.fastest);
  std::string text = fmt::format("/* Written by {}, which may replace it.\n", winner_mark);
  text += comment_line(fmt::format("The fastest {} found on {}: {}.", answer.subject.workload,
                                   place_of(answer), seconds_text(answer.seconds)));
  if (!answer.raced) text += comment_line("It rests on too few samples to be sure.");
  if (!run.info.complete) text += comment_line("The run was not complete.");
  if (std::any_of(run.results.begin(), run.results.end(),
                  [](auto& r) { return r.cause == Cause::disagreement; }))
    text += comment_line("Some combinations gave another answer, and only a vote said which is right.");
  text += comment_line("Audit: " + answer.audit.value_or("none"));
  for (const FastestCase& other : advice.fastest) {
    if (&other == &answer) continue;
    text += comment_line(
        fmt::format("Not defined here, the winner on {}: {} global {}, local {}: {}.", place_of(other),
                    winning_options(other, user), extent_text(launched_range(other)),
                    other.local.empty() ? "auto" : extent_text(other.local), seconds_text(other.seconds)));
  }
  text += " */\n";
  for (const auto& [name, value] : macros_among(answer.subject.params))
    text += fmt::format("#define {} {}\n", name, value);
  text += fmt::format(
      "\n#define CLSWEEP_KERNEL {}\n#define CLSWEEP_BUILD_OPTIONS {}\n#define CLSWEEP_DIMENSIONS {}\n"
      "#define CLSWEEP_GLOBAL {{{}}}\n",
      string_literal(answer.subject.workload), string_literal(winning_options(answer, user)),
      launched_range(answer).size(), fmt::join(launched_range(answer), ", "));
  if (answer.local.empty()) return text + "/* No CLSWEEP_LOCAL: the driver's choice won, so pass NULL. */\n";
  return text + fmt::format("#define CLSWEEP_LOCAL {{{}}}\n", fmt::join(answer.local, ", "));
}

}  // namespace

void require_savable(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (extension_of(path) != ".h" && extension_of(path) != ".json")
      throw UsageError(fmt::format("--save takes a file that ends in .h or .json, not '{}'", path));
    require_replaceable(path, Output::winner);
  }
}

std::string save_winner(const std::vector<std::string>& paths, const UserKernel& user, const Run& run,
                        const Advice& advice) {
  std::string lines;
  for (const std::string& path : paths) {
    if (advice.fastest.empty()) {
      lines += printable(fmt::format("No case is ok, so there is no winner, and {} was not written.", path)) +
               "\n";
      continue;
    }
    // Again, since the run may have been long.
    require_savable({path});
    const bool is_header = extension_of(path) == ".h";
    replace_file(path, is_header ? winner_header(user, run, advice) : winners_json(user, run, advice));
    std::string words = "Saved the winner in";
    if (advice.fastest.size() > 1) {
      const FastestCase& foremost = foremost_of(advice.fastest);
      words = fmt::format(
          "Saved the winner on {} at size {}{}, {}, in", advice.label(foremost.subject),
          extent_text(foremost.size), foremost.subject.params.contains("cold") ? " with cold caches" : "",
          is_header ? "with the others in a comment" : "with every search's under \"winners\"");
    }
    lines += ending_in_path(words, path);
  }
  return lines;
}

}  // namespace clsweep
