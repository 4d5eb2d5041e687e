// Taking up an earlier run.
#pragma once

#include "runner/schedule.hpp"

namespace clsweep {

// One file must never mix the figures of two machines, or of programs that cannot be told apart in it.
// Throws a UsageError.
void require_same_setup(const Run& earlier, const std::vector<DeviceInfo>& present);

// Stands for the source, its included files and the arrays' contents.
std::string digest_of_inputs(const UserKernel& user);

// The finished cases' answers were not kept, so one case of each is launched again, for new cases to be
// compared with. Cases that lost a vote, or whose answer does not come back, are measured again.
void recall_answers(Campaign& campaign);

}  // namespace clsweep
