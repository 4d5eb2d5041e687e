// What `tune` will do: sweep every case with its full share of samples, or search by trials.
#pragma once

#include "runner/tuner.hpp"

namespace clsweep {

// With more combinations of macros than this, a search samples the space unless it is told otherwise.
constexpr uint64_t most_swept_combinations = 1024;
constexpr uint64_t usual_trials = 200;

class UserPlanner {
 public:
  // `lists_cases`: the names of all cases are wanted beforehand.
  UserPlanner(UserKernel& user, const RunOptions& options, const SignatureSearch& signatures,
              bool lists_cases)
      : user_(user),
        options_(options),
        signatures_(signatures),
        lists_cases_(lists_cases),
        macro_spaces_(user) {}

  // Has the kernel built with one combination at least. Returns false if the drivers failed at that. Throws a
  // UsageError if no combination meets the conditions, or none compiles.
  bool inspect();
  // Once the sizes are settled: gives the campaign its spaces and, for a sweep, its plan. Returns the
  // searches, which are none for a sweep. Throws a UsageError if the arguments do not fit the kernel.
  std::vector<SearchPlan> plan(Campaign& campaign);

 private:
  [[nodiscard]] std::vector<Setting> settings(const Run& run) const;
  [[nodiscard]] bool wants_every_sample() const;
  [[nodiscard]] SearchPlan search_in(const Setting& setting, size_t place_on_device, size_t on_device);
  std::vector<Case> every_case(const std::vector<Setting>& settings, const std::vector<SearchPlan>& searches);
  [[nodiscard]] std::vector<Case> first_cases(const std::vector<Setting>& settings) const;

  UserKernel& user_;
  const RunOptions& options_;
  const SignatureSearch& signatures_;
  bool lists_cases_;
  MacroSpaces macro_spaces_;
  Params first_macros_;  // that built
};

// The cases that the searches took, as a plan: a full sweep's in the order of its space, others as tried.
std::vector<Case> cases_tried(const Run& run, const std::vector<SearchPlan>& searches);

}  // namespace clsweep
