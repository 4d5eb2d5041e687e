#include "cli/benchmark_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/pattern.hpp"
#include "store/result_file.hpp"

namespace clsweep {
namespace {

constexpr std::string_view prefix = "--benchmark_";
constexpr std::array value_flags = {"filter",      "out",      "out_format",      "format",
                                    "repetitions", "min_time", "min_warmup_time", "time_unit",
                                    "context",     "color"};

// Samples are always interleaved, and counters always in columns.
constexpr std::array switches = {"list_tests", "report_aggregates_only",     "display_aggregates_only",
                                 "dry_run",    "enable_random_interleaving", "counters_tabular"};

bool is_true(const std::string& value) {
  return !contains(std::array{"0", "f", "n", "false", "no", "off"}, lower(value));
}

std::string one_of(const std::string& name, const std::string& value,
                   const std::vector<std::string>& choices) {
  if (contains(choices, lower(value))) return lower(value);
  throw UsageError(
      fmt::format("{}{} takes one of {}, not '{}'", prefix, name, fmt::join(choices, ", "), value));
}

void apply(const std::string& name, const std::string& value, BenchmarkFlags& flags, OptionValues& options) {
  if (name == "filter" && !value.empty()) options["benchmark_filter"] = value;
  if (name == "repetitions") options["repetitions"] = value;
  if (name == "min_time") options["min-time"] = value;
  if (name == "min_warmup_time") options["warm-up"] = value;
  if (name == "dry_run" && is_true(value)) options.insert({{"repetitions", "1"}, {"min-time", "1x"}});
  if (name == "list_tests") flags.list_tests = is_true(value);
  if (name == "out") flags.out = value;
  if (name == "out_format") flags.out_format = one_of(name, value, {"json", "csv", "console"});
  if (name == "format") flags.format = one_of(name, value, {"json", "csv", "console"});
  if (name == "time_unit") flags.style.time_unit = one_of(name, value, {"ns", "us", "ms", "s"});
  if (name == "color" && lower(value) != "auto") flags.colour = is_true(value);
  if (name == "report_aggregates_only") flags.style.aggregates_only = is_true(value);
  if (name == "display_aggregates_only") flags.display_aggregates_only = is_true(value);
  if (name != "context") return;
  for (const std::string& item : split(value)) {
    const auto parts = split(item, '=');
    if (parts.size() != 2)
      throw UsageError(fmt::format("{}context takes KEY=VALUE items, not '{}'", prefix, item));
    flags.style.context[parts[0]] = parts[1];
  }
}

}  // namespace

BenchmarkFlags take_benchmark_flags(std::vector<std::string>& words, OptionValues& options) {
  BenchmarkFlags flags;
  std::vector<std::string> others;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (!word.starts_with(prefix)) {
      others.push_back(word);
      continue;
    }
    const size_t equals = word.find('=');
    const std::string name = word.substr(0, equals).substr(prefix.size());
    if (!contains(value_flags, name) && !contains(switches, name)) {
      throw UsageError(fmt::format("there is no flag '{}'; after {} choose from {}, {}", word, prefix,
                                   fmt::join(value_flags, ", "), fmt::join(switches, ", ")));
    }
    std::string value = equals == std::string::npos ? "true" : word.substr(equals + 1);
    if (equals == std::string::npos && contains(value_flags, name) && name != "color") {
      if (++at == words.size()) throw UsageError(fmt::format("{0} needs a value: {0}=VALUE", word));
      value = words[at];
    }
    apply(name, value, flags, options);
  }
  words = std::move(others);
  return flags;
}

void apply_benchmark_filter(const std::string& filter, std::vector<Case>& plan) {
  if (filter == "all") return;
  const bool negated = filter.starts_with('-');
  const auto matches = matcher_of(filter.substr(negated ? 1 : 0));
  if (!matches) {
    throw UsageError(fmt::format("{}filter '{}' is not an extended regular expression", prefix, filter));
  }
  std::erase_if(plan, [&](const Case& spec) { return matches(spec.name) == negated; });
  if (plan.empty()) {
    throw UsageError(
        fmt::format("{0}filter '{1}' matches no case; {0}list_tests lists them", prefix, filter));
  }
}

std::string benchmark_output(const Run& run, const BenchmarkStyle& style, std::string_view format) {
  if (format == "json") return benchmark_json(run, style);
  return format == "csv" ? benchmark_csv(run, style) : benchmark_console(run, style);
}

}  // namespace clsweep
