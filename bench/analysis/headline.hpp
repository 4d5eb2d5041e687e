// The main answers in plain sentences, each of which stands by itself.
#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

// Who is fastest at what, whether that holds with the copies, and which local size to use.
std::vector<std::string> headline_of(const Advice& advice);

}  // namespace clsweep
