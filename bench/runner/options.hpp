// The options of `run` and `tune`, from text to checked values.
#pragma once

#include "model/result.hpp"
#include "model/sampling.hpp"
#include "model/sizes.hpp"
#include "model/workload.hpp"
#include "search/search.hpp"

namespace clsweep {

// What to measure. An empty list was not named, and comes from the default plan.
struct Selection {
  std::vector<std::string> workloads;
  std::vector<std::string> devices;
  std::vector<Type> types;
  std::vector<Variant> variants;
  std::vector<Size> sizes;
  std::optional<LocalSizes> local;
  std::vector<Axis> params;
  std::vector<uint64_t> threads;
  std::optional<std::string> filter;  // of the cases' names
  bool cold = false;
  bool quick = false;
};

// How `tune` goes through its combinations.
struct Searching {
  Strategy strategy = Strategy::model;
  std::optional<uint64_t> trials;
  bool audit = true;
};

struct RunOptions {
  Selection selection;
  Sampling sampling;
  Searching searching;
  std::optional<double> budget_seconds;
  std::vector<std::string> warnings;  // about what may have been meant otherwise
};

// Throws a UsageError that names the bad item and the choices.
RunOptions parse_options(const OptionValues& values, const Workloads& workloads);

// The items of a list, in lower case.
std::vector<std::string> parse_list(std::string_view option, std::string_view list);

// For a kernel of several dimensions, 32,8 may have been meant as a shape: returns a warning. Throws for
// 16,16.
std::optional<std::string> check_shape_commas(const OptionValues& values, const std::string& option,
                                              size_t dimensions);

// The options of a resumed run: the stored ones, under the new limits. Throws if `given` contradicts them.
OptionValues resumed_options(const OptionValues& stored, const OptionValues& given);

// " --name value" for each, quoted for a shell.
std::string options_text(const OptionValues& values);

}  // namespace clsweep
