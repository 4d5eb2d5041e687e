#pragma once

#include "model/result.hpp"

namespace clsweep {

// Each device's findings, and last the verdict.
std::string checkup_text(const Run& run, bool colour);

}  // namespace clsweep
