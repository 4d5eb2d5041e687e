#pragma once

#include "backends/executor.hpp"

namespace clsweep {

// Checks every element and every guard of the job's outputs as they are now. Throws WrongOutput.
Findings verify_outputs(const Job& job, Launcher& launcher);

// One element as a user would write it. Poison is marked as unwritten.
std::string element_text(Type type, std::span<const std::byte> element);

// All elements of an array, without its guards.
std::vector<std::byte> read_elements(const Array& array, Launcher& launcher);

}  // namespace clsweep
