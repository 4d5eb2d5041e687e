// The options of `run` and `tune`, from text to checked values.
#pragma once

#include "model/result.hpp"
#include "model/sizes.hpp"
#include "model/workload.hpp"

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
  bool cold = false;
  bool quick = false;
};

// How to measure it.
struct Sampling {
  uint64_t seed = 1;
  uint64_t repetitions = 0;          // samples per case; 0: until precise, or the time is spent
  uint64_t launches_per_sample = 0;  // 0: as many as fill sample_seconds
  double sample_seconds = 1e-3;
  double warm_up_seconds = 0;
  double case_seconds = 0.1;
  double timeout_seconds = 60;
  bool short_search = false;
};

struct RunOptions {
  Selection selection;
  Sampling sampling;
  std::optional<double> budget_seconds;
};

// Throws a UsageError that names the bad item and the choices.
RunOptions parse_options(const OptionValues& values, const Workloads& workloads);

// The items of a list, in lower case.
std::vector<std::string> parse_list(std::string_view option, std::string_view list);
double parse_seconds(std::string_view option, std::string_view text);
Type parse_type(std::string_view text);

// The options of a resumed run: the stored ones, under the new limits. Throws if `given` contradicts them.
OptionValues resumed_options(const OptionValues& stored, const OptionValues& given);

// " --name value" for each, quoted for a shell.
std::string options_text(const OptionValues& values);

}  // namespace clsweep
