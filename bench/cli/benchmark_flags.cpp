#include "cli/benchmark_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/errors.hpp"
#include "model/text.hpp"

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

template <Named E>
E choice_of(const std::string& name, const std::string& value) {
  if (const auto choice = from_name<E>(lower(value))) return *choice;
  throw UsageError(
      fmt::format("{}{} takes one of {}, not '{}'", prefix, name, fmt::join(names(E{}), ", "), value));
}

void apply(const std::string& name, const std::string& value, BenchmarkFlags& flags, OptionValues& options) {
  if (name == "filter" && !value.empty()) options["benchmark_filter"] = value;
  if (name == "repetitions") options["repetitions"] = value;
  if (name == "min_time") options["min-time"] = value;
  if (name == "min_warmup_time") options["warm-up"] = value;
  if (name == "dry_run" && is_true(value)) options.insert({{"repetitions", "1"}, {"min-time", "1x"}});
  if (name == "list_tests") flags.list_tests = is_true(value);
  if (name == "out") flags.out = value;
  if (name == "out_format") flags.out_format = choice_of<BenchmarkFormat>(name, value);
  if (name == "format") flags.format = choice_of<BenchmarkFormat>(name, value);
  if (name == "time_unit") flags.style.time_unit = choice_of<TimeUnit>(name, value);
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

}  // namespace clsweep
