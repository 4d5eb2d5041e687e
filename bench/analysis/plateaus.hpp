// Finds the levels of a memory hierarchy in a curve of cost against working set.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace clsweep {

// The time of a load or of a byte, above 0, by the bytes of the working set.
using CostCurve = std::map<uint64_t, double>;

// What tells a level from the creep that misses of the TLB cause inside one. All are ratios of costs.
struct Contrast {
  double flat;   // the most by which the samples of a plateau differ
  double steep;  // the least rise within two doublings, somewhere between two levels
  double apart;  // the least between two levels
};

// A load from the next level takes two to seven times as long. Prefetching brings bandwidths closer.
constexpr Contrast latency_contrast{.flat = 1.3, .steep = 1.5, .apart = 1.7};
constexpr Contrast bandwidth_contrast{.flat = 1.2, .steep = 1.3, .apart = 1.4};

// In bytes.
struct Plateau {
  uint64_t first = 0;  // its smallest and its largest sample
  uint64_t last = 0;
  uint64_t end = 0;  // the knee, which lies between samples
};

// The plateaus whose ends the curve shows, nearest first. So the last level is never among them.
std::vector<Plateau> plateaus_of(const CostCurve& curve, const Contrast& contrast);

}  // namespace clsweep
