#pragma once

#include "measure/candidate.hpp"

namespace clsweep {

struct Search {
  std::unique_ptr<Candidate> winner;
  uint64_t candidates = 0;
  std::vector<std::string> notes;  // candidates that failed
};

// Every form with every local size that the search tries, the plain form among them.
std::vector<Form> candidate_forms(const Workload& workload, const DeviceInfo& device, Type type,
                                  bool short_search);

// Races the candidates. Their times are thrown away: the fastest of many noisy times is biased, and
// nothing here was verified.
Search search_forms(const Arena& arena, const Case& spec);

}  // namespace clsweep
