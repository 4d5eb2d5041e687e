#include "cli/tune_options.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "model/errors.hpp"
#include "model/quantities.hpp"
#include "model/text.hpp"
#include "runner/options.hpp"
#include "user_kernel/expression.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

std::pair<std::string, std::string> assignment(std::string_view option, std::string item) {
  // As a compiler takes it: with -D in front, and 1 if it has no value.
  if (option == "define" && item.starts_with("-D")) item.erase(0, 2);
  if (option == "define" && item.find('=') == std::string::npos) item += "=1";
  const size_t equals = item.find('=');
  const std::string name = trim(item.substr(0, equals));
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (equals == std::string::npos || name.empty() || !std::all_of(name.begin(), name.end(), in_name)) {
    throw UsageError(fmt::format("--{} takes NAME=VALUE, not '{}'", option, item));
  }
  return {option == "define" ? name : as_written(name), trim(item.substr(equals + 1))};
}

Assignments assignments(std::string_view option, const std::vector<std::string>& items) {
  Assignments all;
  for (const std::string& item : items) {
    if (!all.insert(assignment(option, item)).second)
      throw UsageError(fmt::format("--{} {}: that name is given twice", option, item));
  }
  return all;
}

std::vector<Axis> macros_of(const std::vector<std::string>& items, std::vector<std::string>& warnings) {
  std::vector<Axis> macros;
  uint64_t count = 1;
  for (const auto& [name, list] : assignments("define", items)) {
    if (const auto warning = check_commas("define " + name, list)) warnings.push_back(*warning);
    macros.push_back({name, split(list), true});
    for (const std::string& value : macros.back().values) {
      if (value.empty() || value.find_first_of(" \t\"'") != std::string::npos || printable(value) != value) {
        throw UsageError(
            fmt::format("--define {}={}: each value must be one word, without quotes", name, list));
      }
    }
    if (name == "cold" || name == "threads")
      throw UsageError(fmt::format("--define {}: clsweep uses that name; rename the macro", name));
    count *= macros.back().values.size();
    if (count > max_macro_combinations) {
      throw UsageError(fmt::format("--define makes more than {} combinations; sweep fewer values",
                                   max_macro_combinations));
    }
  }
  return macros;
}

}  // namespace

UserKernel user_kernel_of(const TuneArguments& tune, std::vector<std::string>& warnings) {
  const auto number = [&](const std::string& name) -> std::optional<double> {
    if (!tune.values.contains(name)) return std::nullopt;
    const std::string& given = tune.values.at(name);
    std::optional<double> value = name == "rtol" ? to_share(given) : std::nullopt;
    try {
      if (!value) value = static_cast<double>(evaluate_as(Type::f64, given, {}));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--{}: {}", name, error.what()));
    }
    // An absolute tolerance is as large as the values are.
    const double most = name == "atol" ? 1e300 : 1e9;
    if (*value >= 0 && *value <= most) return value;
    throw UsageError(fmt::format("--{} takes a number from 0 to {:g}, not '{}'", name, most, given));
  };
  const auto text = [&](const char* name) { return tune.values.contains(name) ? tune.values.at(name) : ""; };
  UserKernel user{.path = tune.path,
                  .kernel = text("kernel"),
                  .arguments = assignments("arg", tune.arguments),
                  .lengths = assignments("length", tune.lengths),
                  .expected = assignments("expect", tune.expected),
                  .reductions = assignments("reduce", tune.reductions),
                  .ignored = tune.ignored,
                  .macros = macros_of(tune.macros, warnings),
                  .build_options = text("build-options"),
                  .pad = tune.values.contains("pad"),
                  .rtol = number("rtol"),
                  .atol = number("atol"),
                  .bytes_per_element = number("bytes").value_or(0),
                  .ops_per_element = number("ops").value_or(0)};
  for (const std::string& folder : tune.include_folders) {
    if (shell_quote(folder) != folder)
      throw UsageError(fmt::format(
          "-I {}: compilers do not take a folder with spaces or quotes; name a link to it", folder));
    user.build_options = trim(user.build_options + " -I " + folder);
  }
  for (const auto& [name, how] : user.reductions) {
    if (lower(how) != "sum")
      throw UsageError(fmt::format("--reduce {0}={1}: the one reduction is --reduce {0}=sum", name, how));
  }
  static_cast<void>(user.source());
  return user;
}

std::string command_of(const TuneArguments& tune, const OptionValues& options) {
  std::string command = "clsweep tune " + shell_quote(fs::path(tune.path).filename().string());
  for (const auto& [option, items] : {std::pair{"arg", &tune.arguments},
                                      {"length", &tune.lengths},
                                      {"expect", &tune.expected},
                                      {"reduce", &tune.reductions},
                                      {"define", &tune.macros}}) {
    for (const std::string& item : *items) {
      const auto [name, value] = assignment(option, item);
      const bool is_file = lower(value).ends_with(".npy");
      command +=
          options_text({{option, name + "=" + (is_file ? fs::path(value).filename().string() : value)}});
    }
  }
  for (const std::string& folder : tune.include_folders) command += " -I " + without_paths(folder);
  OptionValues values = tune.values;
  for (auto& [name, value] : values) value = without_paths(value);
  return command + options_text(values) + options_text(options);
}

}  // namespace clsweep
