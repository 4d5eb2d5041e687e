// What the comparisons of one run say, in sentences.
#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

// Which device is fastest at which built-in workload, by how much and from which size.
std::vector<std::string> speed_sentences(const Advice& advice, uint64_t file);

// Whether the best device still beats the stronger host when its copies count.
std::vector<std::string> copy_sentences(const Advice& advice, uint64_t file);

// "A is 2.00x as fast as B", or that neither is clearly faster. The winner comes first.
std::string duel_text(const Advice& advice, const Comparison& comparison);

}  // namespace clsweep
