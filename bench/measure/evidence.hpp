// What a worker finds out about a case, and the result that follows from it.
#pragma once

#include "model/result.hpp"

namespace clsweep {

struct Preparation {
  std::string work;  // as in Unfinished
  Choice choice;
  double launch_seconds = 0;  // what one launch will cost,
  double sample_seconds = 0;  // one sample,
  double check_seconds = 0;   // and the final check
};

struct FinalCheck {
  Result result;  // without times; its timer is the one that the job wants
  Timing checked;
  Overhead overhead;
  bool has_regime = false;
  bool probe_agrees = false;  // a probe kernel took as long on the event clock as on the wall clock
};

struct Screening {
  Block block;
  FinalCheck check;
};

// Whether the case can do without event times, or the wall clock bears them out.
bool events_hold(const FinalCheck& check, const std::vector<Block>& blocks);

// `blocks` are those that count. Without `trust_events`, the times are the wall clock's.
Result result_of(const FinalCheck& check, std::vector<Block> blocks, bool trust_events,
                 const DeviceInfo& device);

// Whether a result from these blocks would be noisy, as far as that can be told before the final check.
bool is_noisy(const Case& spec, const std::vector<Block>& blocks, const DeviceInfo& device);

}  // namespace clsweep
