#pragma once

#include "analysis/advice.hpp"
#include "store/json.hpp"

namespace clsweep {

Json encode(const Advice& advice);

}  // namespace clsweep
