// Runs a winner under Oclgrind, which sees what no check of its output can.
#pragma once

#include "runner/tuning.hpp"

namespace clsweep {

// Gives an ok case its `audit`, or makes it `wrong` if it goes out of bounds. Throws Stopped.
void audit(const Tuning& tuning, Result& result);

}  // namespace clsweep
