// Advice in words.
#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

std::string times_text(double ratio);
std::string_view verdict_text(Verdict verdict);

// "±4%" for 0.04.
std::string margin_text(double share);

// For a sentence: the ratio, or the ends of its interval if that is wide.
std::vector<double> ratios_to_tell(const Comparison& comparison, bool inverted = false);

// "26.6x to 52.0x", from the least to the greatest.
std::string ratios_text(const std::vector<double>& ratios);

// "29.9x ±4%"
std::string ratio_text(const Comparison& comparison);

std::string subject_text(const Subject& subject);

// "multiply i32"
std::string work_text(const Case& spec);

// "from 4M to 112M" or "at 1M"
std::string size_span_text(const Extent& first, const Extent& last);

// "a, b and c", or "a, b and 5 more" if there are more than `most`.
std::string and_list(std::vector<std::string> items, size_t most = SIZE_MAX);

}  // namespace clsweep
