#pragma once

#include <functional>
#include <string>

#include "model/timing.hpp"

namespace clsweep {

// Has Google Benchmark take one block: `samples` repetitions of `launches` iterations, in manual time.
// Whatever `launch` throws ends the block, and is thrown on.
std::vector<Timing> take_samples(const std::string& name, uint64_t samples, uint64_t launches,
                                 const std::function<Timing(uint64_t launches)>& launch);

}  // namespace clsweep
