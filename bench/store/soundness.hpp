// What the rest of the program takes for granted about stored data. Each throws std::invalid_argument.
#pragma once

#include "model/result.hpp"

namespace clsweep {

void require_sound(const Result& result, const Run& run);
void require_sound(const UnfinishedCases& unfinished);
void require_sound(const Run& run);

}  // namespace clsweep
