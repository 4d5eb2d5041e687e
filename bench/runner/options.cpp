#include "runner/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "model/errors.hpp"
#include "model/quantities.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

template <class T>
void add_once(std::vector<T>& list, const T& value) {
  if (!contains(list, value)) list.push_back(value);
}

template <Named E>
E parse_choice(std::string_view what, const std::string& item, const std::set<E>& choices) {
  if (const auto value = from_name<E>(item); value && choices.contains(*value)) return *value;
  std::vector<std::string_view> words(choices.size());
  std::transform(choices.begin(), choices.end(), words.begin(), name_of<E>);
  throw UsageError(fmt::format("there is no {} '{}'; choose from {}", what, item, fmt::join(words, ", ")));
}

uint64_t parse_count(std::string_view option, std::string_view text, uint64_t least, uint64_t most) {
  const auto value = to_unsigned(ungrouped(trim(text)));
  if (value && *value >= least && *value <= most) return *value;
  throw UsageError(
      fmt::format("--{} takes a whole number from {} to {}, not '{}'", option, least, most, text));
}

std::vector<std::string> parse_workloads(std::string_view list, const Workloads& workloads) {
  std::vector<std::string> chosen;
  for (const std::string& item : parse_list("workloads", list)) {
    bool is_group = false;
    for (const Workload& workload : workloads) {
      if (item != "all" && item != name_of(workload.group)) continue;
      is_group = true;
      add_once(chosen, workload.name);
    }
    try {
      if (!is_group) add_once(chosen, find_workload(workloads, item).name);
    } catch (const UsageError& error) {
      throw UsageError(
          fmt::format("{}, or the groups basic, memory, hierarchy, compute, transfer, all", error.what()));
    }
  }
  return chosen;
}

// "mode=pinned,mapped,intensity=4": a value without a name belongs to the name before it.
std::vector<Axis> parse_params(std::string_view list, const Workloads& workloads) {
  std::map<std::string, std::vector<std::string>> known;
  for (const Workload& workload : workloads) {
    for (const Axis& axis : workload.axes) {
      for (const std::string& value : axis.values) add_once(known[axis.name], value);
    }
  }
  std::vector<Axis> axes;
  for (const std::string& item : parse_list("params", list)) {
    const auto parts = split(item, '=');
    if (parts.size() == 2) axes.push_back({parts[0], {}});
    if (axes.empty() || !known.contains(axes.back().name) ||
        !contains(known[axes.back().name], parts.back())) {
      std::string choices;
      for (const auto& [name, values] : known) choices += fmt::format(" {}={}", name, fmt::join(values, ","));
      throw UsageError(fmt::format("there is no parameter '{}'; choose from{}", item, choices));
    }
    axes.back().values.push_back(parts.back());
  }
  return axes;
}

// Google Benchmark writes a time as 0.1 or 0.1s, and a number of launches as 100x.
void parse_time_or_launches(std::string_view option, std::string_view text, double& seconds,
                            uint64_t& launches) {
  const std::string value = lower(trim(plain_signs(text)));
  if (value.ends_with('x')) {
    launches =
        parse_count(option, value.substr(0, value.size() - 1), option == "warm-up" ? 0 : 1, 1'000'000'000);
  } else {
    seconds = to_seconds(value) == 0.0 ? 0 : parse_seconds(option, text);
  }
}

// By clsweep's name, OpenCL's or NumPy's.
Type parse_type(const std::string& item, const Workloads& workloads) {
  std::set<Type> types;
  for (const Workload& workload : workloads) types.insert(workload.types.begin(), workload.types.end());
  for (const Type type : types) {
    const std::string bits = std::to_string(8 * size_of(type));
    if (item == info_of(type).opencl_name || item == (is_float(type) ? "float" : "int") + bits ||
        (is_float(type) && item == "fp" + bits))
      return type;
  }
  return parse_choice("type", item, types);
}

void apply(const std::string& name, const std::string& value, const Workloads& workloads,
           RunOptions& options) {
  Selection& selection = options.selection;
  Sampling& sampling = options.sampling;
  if (name == "sizes" || name == "local" || name == "threads") {
    if (const auto warning = check_commas(name, value)) options.warnings.push_back(*warning);
  }
  if (name == "workloads") selection.workloads = parse_workloads(value, workloads);
  if (name == "devices") selection.devices = parse_list(name, value);
  if (name == "sizes") selection.sizes = parse_sizes(value);
  if (name == "local") selection.local = parse_local_sizes(value);
  if (name == "params") selection.params = parse_params(value, workloads);
  if (name == "benchmark_filter") selection.filter = value;
  if (name == "cold") selection.cold = true;
  if (name == "quick") selection.quick = sampling.short_search = true;
  if (name == "types") {
    for (const auto& item : parse_list(name, value)) add_once(selection.types, parse_type(item, workloads));
  }
  if (name == "variants") {
    for (const auto& item : parse_list(name, value)) {
      add_once(selection.variants, parse_choice<Variant>("variant", item, {Variant::plain, Variant::tuned}));
    }
  }
  if (name == "threads") {
    for (const auto& item : parse_list(name, value))
      add_once(selection.threads, parse_count(name, item, 1, 4096));
  }
  if (name == "seed") sampling.seed = parse_count(name, value, 0, UINT64_MAX);
  if (name == "repetitions") sampling.repetitions = parse_count(name, value, 1, 100'000);
  if (name == "min-time")
    parse_time_or_launches(name, value, sampling.sample_seconds, sampling.launches_per_sample);
  if (name == "warm-up")
    parse_time_or_launches(name, value, sampling.warm_up_seconds, sampling.warm_up_launches);
  if (name == "trials") options.searching.trials = parse_count(name, value, 1, 1'000'000);
  if (name == "no-audit") options.searching.audit = false;
  if (name == "search") {
    options.searching.strategy = parse_choice<Strategy>("search", lower(trim(value)),
                                                        {Strategy::model, Strategy::random, Strategy::all});
  }
  if (name == "timeout") sampling.timeout_seconds = parse_seconds(name, value);
  if (name == "budget") options.budget_seconds = parse_seconds(name, value);
}

// Lists mean the same whatever their letter case and spacing, and 1.0 is 1.
std::vector<std::string> normalised(const std::string& value) {
  std::vector<std::string> items = split(lower(value));
  for (std::string& item : items) {
    if (item.ends_with(".0")) item.resize(item.size() - 2);
  }
  return items;
}

}  // namespace

std::vector<std::string> parse_list(std::string_view option, std::string_view list) {
  auto items = split(lower(list));
  if (contains(items, "")) {
    throw UsageError(fmt::format("--{} '{}' has an empty item; put one comma between items", option, list));
  }
  return items;
}

std::optional<std::string> check_shape_commas(const OptionValues& values, const std::string& option,
                                              size_t dimensions) {
  const auto items = values.contains(option) ? split(values.at(option)) : std::vector<std::string>{};
  const auto is_count = [](const std::string& item) { return to_unsigned(item).has_value(); };
  if (dimensions < 2 || items.size() != dimensions || !std::all_of(items.begin(), items.end(), is_count))
    return std::nullopt;
  const std::string typed = fmt::format("--{} {}", option, fmt::join(items, ","));
  if (std::set(items.begin(), items.end()).size() < items.size()) {
    throw UsageError(
        fmt::format("{} lists one number twice; a shape is written {}", typed, fmt::join(items, "x")));
  }
  return fmt::format(
      "{} was read as a list of {} counts, each made as square as it can be. A shape is written {}.", typed,
      items.size(), fmt::join(items, "x"));
}

RunOptions parse_options(const OptionValues& values, const Workloads& workloads) {
  RunOptions options;
  for (const auto& [name, value] : values) apply(name, value, workloads, options);
  Sampling& sampling = options.sampling;
  if (values.contains("case-time"))
    sampling.case_seconds = parse_seconds("case-time", values.at("case-time"));
  if (!values.contains("timeout")) {
    // The default must leave room for the sampling that the user asked for.
    const auto samples = static_cast<double>(std::max<uint64_t>(sampling.repetitions, 10));
    sampling.timeout_seconds += 3 * samples * sampling.sample_seconds + 4 * sampling.case_seconds +
                                sampling.warm_up_seconds + static_cast<double>(sampling.repetitions);
    sampling.timeout_seconds = static_cast<double>(static_cast<uint64_t>(sampling.timeout_seconds));
  }
  return options;
}

OptionValues resumed_options(const OptionValues& stored, const OptionValues& given) {
  OptionValues merged = stored;
  merged.erase("budget");
  for (const auto& [name, value] : given) {
    const auto earlier = stored.find(name);
    if (name == "budget" || name == "timeout" || name == "trials" || name == "no-audit") {
      merged[name] = value;
    } else if (earlier == stored.end() ? !(name == "seed" && trim(value) == "1")
                                       : normalised(earlier->second) != normalised(value)) {
      const std::string was = earlier == stored.end() ? " no --" + name : options_text({*earlier});
      throw UsageError(fmt::format("cannot resume with{}: the run began with{}; leave the option out",
                                   options_text({{name, value}}), was));
    }
  }
  return merged;
}

std::string options_text(const OptionValues& values) {
  std::string text;
  for (const auto& [name, value] : values) {
    text += " --" + name;
    if (!value.empty()) text += (value.starts_with('-') ? "=" : " ") + shell_quote(value);
  }
  return text;
}

}  // namespace clsweep
