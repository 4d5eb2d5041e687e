// Advice in words.
#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

std::string times_text(double ratio);
std::string subject_text(const Subject& subject);
std::string crossover_text(const Crossover& crossover);
std::string driver_text(const LocalAdvice& advice);

// The main answers, a sentence or two for each device.
std::vector<std::string> headline_of(const Advice& advice, bool several_files);

}  // namespace clsweep
