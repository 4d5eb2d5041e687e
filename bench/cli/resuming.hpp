// Taking up an earlier run.
#pragma once

#include "runner/signatures.hpp"

namespace clsweep {

// One file must never mix the figures of two machines, or of programs that cannot be told apart in it.
// Throws a UsageError.
void require_same_setup(const Run& earlier, const std::vector<DeviceInfo>& present);

// Stands for the source, its included files and the arrays' contents.
std::string digest_of_inputs(const UserKernel& user);

// The finished cases' answers were not kept, so one case of each is launched again, for new cases to be
// compared with. Cases whose answer does not come back are measured again, and so are those that lost a vote,
// unless that of a search was settled.
void recall_answers(Campaign& campaign, const SignatureSearch& signatures);

}  // namespace clsweep
