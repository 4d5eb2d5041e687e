// Which executor is faster. Every sentence, table and plot that says so takes it from here.
#pragma once

#include "model/result.hpp"

namespace clsweep {

enum class Verdict { faster, slower, tie, unknown };
constexpr auto names(Verdict /*tag*/) { return std::array{"faster", "slower", "tie", "unknown"}; }

// Two executors at one size, each in its best form.
struct Comparison {
  uint64_t file = 0;  // among the runs given
  Case spec;          // of the side that is earlier among gpu, accelerator, cpu-opencl, openmp and serial
  Case against;
  double ratio = 1;  // the other side's wall time for the same work, over this side's
  double low = 1;
  double high = 1;
  Verdict verdict = Verdict::unknown;
  bool paired = false;  // the two were sampled in alternation
};

// Each pair of executors at each size that both ran, in the order of the cases.
std::vector<Comparison> comparisons_of(const Run& run, uint64_t file);

// Of a ratio with its 95% interval.
Verdict verdict_of(double ratio, double low, double high);

// The logarithms of b's time over a's for the same work, in the rounds that they share. Empty unless those
// are at least half of the rounds of the one that has fewer.
std::vector<double> paired_logs(const Result& a, const Result& b, Timer timer);

}  // namespace clsweep
