// A device's peaks beside what they should be.
#pragma once

#include "analysis/health_tests.hpp"

namespace clsweep {

// One peak against one standard.
struct Gauge {
  const Result* result = nullptr;
  double expected = 0;  // in the unit of `peak_rate`
  double margin = 0;    // of the logarithm of their ratio, from both 95% intervals
  double whole = 0;    // the theoretical peak, of which `expected` is a healthy card's share; else `expected`
  std::string source;  // the file or the device
  double power_limit_w = 0;  // of that device, if known
};

struct Standard {
  enum class Source { against, sibling, collection, theory };
  Source source = Source::theory;
  std::vector<Gauge> gauges;
};

// GB/s of a case that measures memory, else GOP/s.
double peak_rate(const Result& result);

// The fastest case of memory, and of each kind of arithmetic.
std::vector<const Result*> peak_cases(const Examined& examined);

// Those that have a figure for this device, the most telling first.
std::vector<Standard> standards_for(const Examined& examined, const std::vector<Yardstick>& yardsticks);

// How `other`, which has the name of `device`, is another model: "has 8 cores, not 16". Nothing if it is not.
std::optional<std::string> model_difference(const DeviceInfo& device, const DeviceInfo& other);

bool has_same_name(const DeviceInfo& device, const DeviceInfo& other);

}  // namespace clsweep
