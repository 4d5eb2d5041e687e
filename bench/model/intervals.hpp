// 95% intervals from the spread between blocks. docs/method.md explains the model, and says how well it
// holds. All spreads and margins are those of the logarithm of a time: 0.05 is about 5%.
#pragma once

#include "model/result.hpp"

namespace clsweep {

// What cases of one sort usually do, as standard deviations.
struct Noise {
  double between_blocks = 0;  // assumed until the blocks show otherwise

  // These two stay the same for a whole run, and so never show within it.
  double own = 0;     // where its pages and threads happen to lie
  double shared = 0;  // how fast the CPU is during this run

  // The spread between blocks is taken to be drift that lasts about this long.
  double drift_seconds = 0;

  // Changes every few seconds, so the blocks of a short run can all agree and still miss it.
  double scaling = 0;
};

Noise noise_of(const Result& result, const DeviceInfo& device, Timer timer);

// What two cases on one CPU share is not in their ratio.
Noise noise_of_ratio(const Noise& a, const Noise& b);

// How much the gain of a few cores over one varies. It depends on what a hypervisor lets them share.
double scaling_noise(const DeviceInfo& device, const DeviceInfo& against);

// How far the middle of these blocks may lie from that of many more blocks in the same stretch of time.
double margin_within_run(const std::vector<double>& logs, const Noise& noise);

// How far it may lie from that of many runs, if the blocks were spread over `span_seconds`.
double margin_across_runs(const std::vector<double>& logs, const Noise& noise, double span_seconds);

// By how much other programs may have slowed the case: 0 unless it is disturbed.
double possible_slowdown(const Result& result);

// Sets `low` and `high` of a result that has its samples and blocks.
void set_interval(Result& result, const DeviceInfo& device);

}  // namespace clsweep
