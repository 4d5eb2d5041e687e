// Which of several ok cases on one device is fastest, and which are as good.
#pragma once

#include "model/result.hpp"

namespace clsweep {

struct Ranked {
  const Result* result;
  Estimate cost;
};

// Those that may win: trials that were dropped early may only if there are no others.
std::vector<const Result*> contenders_among(std::vector<const Result*> results);

// Fastest first. Event times and wall times are never ranked against each other.
std::vector<Ranked> ranking(const std::vector<const Result*>& results);

bool is_tied(const Ranked& a, const Ranked& b, const DeviceInfo& device);

}  // namespace clsweep
