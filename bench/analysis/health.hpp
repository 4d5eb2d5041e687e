// From what a check measured to findings and verdicts.
#pragma once

#include "model/result.hpp"

namespace clsweep {

// An earlier run that speeds are held against.
struct Yardstick {
  std::string name;        // of its file
  bool collected = false;  // from the results collection, and not named by the user
  Run run;
};

// Whether one of `devices` is of the same model as `device`, and so should be as fast.
bool has_model(const std::vector<DeviceInfo>& devices, const DeviceInfo& device);

// Gives every device of `run.check` its name, a finding for each test and a verdict, and the check its own.
void judge_health(Run& run, const std::vector<Yardstick>& yardsticks);

}  // namespace clsweep
