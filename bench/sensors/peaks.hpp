// A GPU's theoretical peaks, from the facts that NVML gave about it and about its cases.
#pragma once

#include <fmt/format.h>

#include "model/result.hpp"

namespace clsweep {

// A healthy GeForce card runs at some 80% of its highest clock. One below this share is idle, or held down.
constexpr double least_working_clock_share = 0.75;

// Sets the peaks at the clocks seen under load in these results, or else at the highest clocks.
void set_theoretical_peaks(DeviceInfo& device, const std::vector<Result>& results = {});

template <class Value>
void note_fact(Facts& facts, const char* name, const std::optional<Value>& value) {
  if (value) facts[name] = fmt::format("{}", *value);
}

// Adds a later reading of a case's conditions. The highest clocks and the best link stay, and any throttling.
void add_reading(Facts& conditions, const Facts& reading);

// Empty, or zero, if there is no such fact.
std::string text_among(const Facts& facts, const std::string& name);
double number_among(const Facts& facts, const std::string& name);

}  // namespace clsweep
