// 95% intervals from the spread between blocks. docs/method.md explains the model and its figures.
// All spreads and margins are those of the logarithm of a time: 0.05 is about 5%.
#pragma once

#include "model/result.hpp"

namespace clsweep {

// What cases of one sort usually do, as standard deviations.
struct Noise {
  double between_blocks = 0;  // assumed until the blocks show otherwise
  double between_runs = 0;    // what stays the same for a whole run, and so never shows within it
};

Noise noise_of(const Result& result, const DeviceInfo& device, Timer timer);

// The noise of a ratio of two cases.
Noise combined(const Noise& a, const Noise& b);

// How far the median of these blocks may lie from that of many more blocks of the same run.
double margin_within_run(const std::vector<double>& logs, const Noise& noise);

// How far it may lie from the median of many runs.
double margin_across_runs(const std::vector<double>& logs, const Noise& noise);

// By how much other programs may have slowed the case: 0 unless it is disturbed.
double possible_slowdown(const Result& result, const DeviceInfo& device);

// Sets `low` and `high` of a result that has its samples and blocks.
void set_interval(Result& result, const DeviceInfo& device);

}  // namespace clsweep
