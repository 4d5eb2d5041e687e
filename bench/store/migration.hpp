// Gives what version 1.0 stored the fields that it did not write. Every reader of files and journals passes
// through here.
#pragma once

#include "store/json.hpp"

namespace clsweep {

// The text of scripts/clsweep/reading/first_workloads.json, which the scripts read too: what each workload of
// that version stands for.
extern const std::string_view first_workloads_json;

// Each takes the stored JSON, and the value that has just been read from it.
void migrate(const Json& stored, Result& result);
void migrate(const Json& stored, RunInfo& info);

// Takes the single samples that a line of a journal may hold, each as a block that is paired with no other.
void migrate_samples(const Json& line, UnfinishedCases& unfinished);

}  // namespace clsweep
