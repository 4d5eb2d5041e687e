// Advice in words.
#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

std::string times_text(double ratio);
std::string_view verdict_text(Verdict verdict);
std::string executor_text(const std::string& id);

// "±4%" for 0.04.
std::string margin_text(double share);

// "29.9x ±4% faster"
std::string comparison_text(const Comparison& comparison);

std::string subject_text(const Subject& subject);
std::string crossover_text(const Crossover& crossover);
std::string driver_text(const LocalAdvice& advice);

// The main answers, a sentence or two for each device.
std::vector<std::string> headline_of(const Advice& advice, std::span<const Run> runs);

}  // namespace clsweep
