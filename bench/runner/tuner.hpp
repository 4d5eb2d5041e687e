// The course of `tune`: trials, a race of the best, and an audit of the winner.
#pragma once

#include "runner/signatures.hpp"
#include "runner/trials.hpp"

namespace clsweep {

// A sweep of no more cases than this needs no trials: they all race.
constexpr size_t most_finalists = 10;

// Takes the trials of each search in turn, and then races and audits the best. Returns false if a signal or
// the budget stopped it before its end.
bool search_for_winners(const Tuning& tuning, const std::vector<SearchPlan>& plans,
                        const SignatureSearch& signatures);
// After a sweep in which every case had its full share of samples.
void audit_winners(const Tuning& tuning, const SignatureSearch& signatures);

// Says of each winner that lacks an audit why it does.
void explain_missing_audits(Run& run, const Searching& searching);

}  // namespace clsweep
