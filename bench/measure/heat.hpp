#pragma once

#include "measure/candidate.hpp"
#include "model/result.hpp"

namespace clsweep {

// Positions are those in the heat's list of cases.
struct HeatListener {
  // Called before any work on a case, so that a crash or a hang can be laid at its door.
  std::function<void(size_t position)> working_on;
  std::function<void(size_t position, const Sample&)> sampled;
  std::function<void(size_t position, const Result&)> finished;
};

// Measures the cases in interleaved rounds, going on from their `earlier` samples.
// Returns false if the driver failed: the case that it failed in
// is finished, the others may not be, and the executor must not be used again.
bool measure_heat(const Context& context, std::span<const Case> cases, const SamplesSoFar& earlier,
                  const HeatListener& listener);

// The result of a case that threw the exception now being handled.
Result result_of_exception(Result so_far);

}  // namespace clsweep
