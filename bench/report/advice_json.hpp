#pragma once

#include "advice/advice.hpp"
#include "report/json.hpp"

namespace clsweep {

Json encode(const Advice& advice);

}  // namespace clsweep
