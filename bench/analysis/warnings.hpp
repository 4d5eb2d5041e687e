#pragma once

#include "model/result.hpp"

namespace clsweep {

// Reasons to doubt a run's figures, as sentences.
std::vector<std::string> warnings_about(const Run& run);

// Whether the hosts' loops were compiled to be slow.
bool is_debug_build(const RunInfo& info);

}  // namespace clsweep
