#include "cli/t1_problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "cli/t1_parts.hpp"
#include "model/text.hpp"
#include "user_kernel/expression.hpp"

namespace clsweep {
namespace {

constexpr size_t max_t1_parameters = 256;
constexpr double max_t1_trials = 1'000'000;

void widen_t1_bounds(T1Names& names, const std::string& macro, const std::vector<std::string>& values) {
  for (const std::string& value : values) {
    const auto number = literal_value(value);
    if (!number) continue;
    T1Names::Bounds& bounds =
        names.macros.try_emplace(macro, T1Names::Bounds{*number, *number}).first->second;
    bounds = {std::min(bounds.least, *number), std::max(bounds.most, *number)};
  }
}

// Returns the number of combinations before the conditions.
double read_t1_space(const T1Node& space, T1Translation& into) {
  std::set<std::string> given;
  for (std::string item : into.tune.macros) {
    if (item.starts_with("-D")) item.erase(0, 2);
    replace_all(item, "..", ",");
    const std::vector<std::string> sides = split(item, '=');
    given.insert(sides[0]);
    widen_t1_bounds(into.names, sides[0], split(sides.size() > 1 ? sides[1] : "1"));
  }
  std::set<std::string> seen;
  double combinations = 1;
  for (const T1Node& parameter : space.items("TuningParameters")) {
    const std::string name = parameter.at("Name").text();
    const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (name.empty() || to_unsigned(name.substr(0, 1)) || !std::all_of(name.begin(), name.end(), in_name))
      parameter.refuse(fmt::format("'{}' cannot be a macro's name; use letters, digits and _", name));
    if (contains(std::array{"lanes", "size_x", "size_y", "size_z"}, name))
      parameter.refuse(fmt::format("clsweep uses the name {}; rename the parameter", name));
    if (!seen.insert(name).second) parameter.refuse(fmt::format("{} is given twice; remove one", name));
    if (seen.size() > max_t1_parameters)
      parameter.refuse(fmt::format("a problem may have {} parameters at most", max_t1_parameters));
    const std::string list = parameter.at("Values").text();
    const std::string type = parameter.text_or("Type", "string");
    std::vector<std::string> values;
    try {
      values = t1_values(list, type);
    } catch (const UsageError& error) {
      if (!given.contains(name))
        parameter.at("Values").refuse(fmt::format("{}. Or give --define {}=V1,V2", error.what(), name));
    }
    // The user's values only widen the bounds, so that trying fewer of them leaves the problem's size alone.
    widen_t1_bounds(into.names, name, values);
    combinations *= static_cast<double>(std::max<size_t>(values.size(), 1));
    if (!given.contains(name)) into.tune.macros.push_back(fmt::format("{}={}", name, fmt::join(values, ",")));
  }
  for (const T1Node& condition : space.items("Conditions"))
    into.tune.conditions.push_back(condition.at("Expression").expression({}));
  return combinations;
}

void read_t1_source(const T1Node& kernel, T1Translation& into) {
  if (const std::string language = kernel.at("Language").text(); lower(language) != "opencl") {
    kernel.at("Language")
        .refuse(
            fmt::format("the kernel is in {}, and clsweep runs OpenCL C; give a problem in that", language));
  }
  const std::string file = kernel.at("KernelFile").text();
  std::filesystem::path path = into.folder / file;
  std::error_code unseen;
  // Kernel Tuner looks there too.
  if (!std::filesystem::exists(path, unseen) && std::filesystem::exists(into.folder / ".." / file, unseen))
    path = into.folder / ".." / file;
  if (!std::filesystem::is_regular_file(path, unseen))
    kernel.at("KernelFile").refuse(fmt::format("there is no file '{}'; put the kernel there", path.string()));
  into.tune.path = path.string();
  into.tune.values.emplace("kernel", kernel.at("KernelName").text());
}

// Other options can make a compiler load a plug-in or write a file, so a stranger's file may not give them.
bool is_plain_compiler_option(const std::string& word) {
  if (word.find_first_of("\"'\\`$;") != std::string::npos) return false;
  return word.starts_with("-cl-") || (word.starts_with("-D") && word.size() > 2) || word == "-w" ||
         word == "-Werror";
}

void read_t1_compiler_options(const T1Node& kernel, T1Translation& into) {
  std::vector<std::string> words;
  for (const T1Node& option : kernel.items("CompilerOptions")) {
    for (const std::string& word : split(option.text(), ' ')) {
      if (word.empty()) continue;
      if (words.empty() || (words.back() != "-D" && words.back() != "-I")) words.emplace_back();
      words.back() += word;
    }
  }
  const bool is_replaced = into.tune.values.contains("build-options");
  const std::filesystem::path beside = std::filesystem::absolute(into.tune.path).parent_path();
  std::vector<std::string> kept;
  std::vector<std::string> others;
  for (const std::string& word : words) {
    if (!word.starts_with("-I")) {
      (is_plain_compiler_option(word) ? kept : others).push_back(word);
      continue;
    }
    const std::filesystem::path folder = std::filesystem::absolute(into.folder / "." / word.substr(2));
    if (std::error_code unseen; !std::filesystem::equivalent(folder, beside, unseen))
      into.tune.include_folders.push_back(folder.lexically_normal().string());
  }
  if (is_replaced) return;
  if (!kept.empty()) into.tune.values["build-options"] = fmt::format("{}", fmt::join(kept, " "));
  if (!others.empty()) {
    into.warnings.push_back(
        fmt::format("These of the problem's CompilerOptions are left out: {}. --build-options replaces them "
                    "all, and takes any.",
                    without_paths(fmt::format("{}", fmt::join(others, " ")))));
  }
}

// The first limit that is reached ends the search.
void read_t1_budget(const T1Node& problem, double combinations, T1Translation& into) {
  std::map<std::string, double> limits;
  for (const T1Node& budget : problem.items("Budget")) {
    const std::string type = budget.at("Type").text();
    double limit = budget.at("BudgetValue").number();
    if (limit <= 0) budget.at("BudgetValue").refuse("it must be more than 0");
    if (type == "ConfigurationFraction") {
      limit = std::min(limit, 1.0) * combinations;
      if (!into.options.contains("trials") && !into.tune.conditions.empty()) {
        into.warnings.emplace_back(
            "The problem's ConfigurationFraction was taken of all combinations, before the conditions. "
            "--trials gives another number.");
      }
    } else if (type != "TuningDuration" && type != "ConfigurationCount") {
      budget.at("Type").refuse(
          fmt::format("'{}' is none of TuningDuration, ConfigurationCount and ConfigurationFraction", type));
    }
    if (type != "TuningDuration") limit = std::clamp(std::round(limit), 1.0, max_t1_trials);
    double& least = limits.try_emplace(type == "TuningDuration" ? "budget" : "trials", limit).first->second;
    least = std::min(least, limit);
  }
  for (const auto& [option, limit] : limits) into.options.emplace(option, fmt::format("{}", limit));
}

void read_t1_search(const T1Node& problem, T1Translation& into) {
  const auto search = problem.find("Search");
  if (!search || into.options.contains("search")) return;
  const std::string name = search->at("Name").text();
  if (contains(std::array{"deterministic", "brute_force"}, lower(name))) {
    into.options["search"] = "all";
  } else if (contains(std::array{"random", "random_sample"}, lower(name))) {
    into.options["search"] = "random";
  } else {
    into.warnings.push_back(fmt::format(
        "The problem asks for the search '{}', which clsweep lacks. It uses its own model.", name));
    return;
  }
  if (!search->items("Attributes").empty()) {
    into.warnings.emplace_back(
        "The Attributes of the problem's Search are not used: --trials and --budget limit the search.");
  }
}

void warn_of_t1_leftovers(const T1Node& problem, const T1Node& kernel, T1Translation& into) {
  const auto warn = [&](bool applies, const char* member, const char* instead) {
    if (applies) into.warnings.push_back(fmt::format("The problem's {} is not used: {}.", member, instead));
  };
  const auto general = problem.find("General");
  warn(general && general->find("OutputFile") && !into.tune.t4, "OutputFile",
       "--t4 FILE writes the results for other tuners");
  warn(kernel.find("Device") && !into.options.contains("devices"), "Device", "--devices chooses devices");
  warn(kernel.find("SimulationInput").has_value(), "SimulationInput", "the kernel is really run");
  warn(kernel.text_or("SharedMemory", "0") != "0", "SharedMemory",
       "OpenCL takes local memory as an argument");
  warn(kernel.text_or("Profiling", "false") == "true", "Profiling", "clsweep reads no counters");
}

}  // namespace

void read_problem(TuneArguments& tune, OptionValues& options, std::vector<std::string>& warnings) {
  const std::string path = tune.path;
  const Json json = read_t1_file(path);
  T1Translation into{tune, options, warnings, std::filesystem::path(path).parent_path()};
  T1Node(json, path).reading([&] {
    const T1Node problem(json);
    const T1Node kernel = problem.at("KernelSpecification");
    read_t1_source(kernel, into);
    read_t1_compiler_options(kernel, into);
    const double combinations = read_t1_space(problem.at("ConfigurationSpace"), into);
    read_t1_range(kernel, into);
    read_t1_arguments(kernel, into);
    read_t1_budget(problem, combinations, into);
    read_t1_search(problem, into);
    warn_of_t1_leftovers(problem, kernel, into);
  });
}

}  // namespace clsweep
