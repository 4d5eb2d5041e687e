// An Arm CPU has no name of its own to tell, only the numbers of its designer and its design.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clsweep {

struct ArmCore {
  uint64_t implementer = 0;
  uint64_t part = 0;
};

std::string arm_vendor(const ArmCore& core);

// Each design once, as in "Arm Cortex-A55 + Cortex-A76". An unknown one is given by its number.
std::string arm_model(const std::vector<ArmCore>& cores);

}  // namespace clsweep
