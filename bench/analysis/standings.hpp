// Who leads at each size. It reads the comparisons' verdicts, and judges nothing itself.
#pragma once

#include "analysis/advice.hpp"

namespace clsweep {

// The executors that ran one workload in one type at one size.
struct Standing {
  std::vector<const Comparison*> pairs;  // never empty
  std::vector<std::string> devices;
  std::vector<std::string>
      leaders;  // the one that is faster than all others, or those among which that is open

  [[nodiscard]] const Case& spec() const { return pairs[0]->spec; }
  [[nodiscard]] bool is_decided() const { return leaders.size() == 1; }
  [[nodiscard]] bool leaders_tie() const;

  // How many times as fast `device` is as `other`, as ratios_to_tell has it, if its verdict is "faster".
  [[nodiscard]] std::optional<std::vector<double>> lead(const std::string& device,
                                                        const std::string& other) const;
};

// Neighbouring sizes with the same leaders, smallest first.
using Reign = std::vector<Standing>;

// One workload in one type, at the sizes that the most executors ran.
struct Contest {
  std::vector<Reign> reigns;  // smallest first; never empty
  size_t sizes = 0;
  bool has_other_sizes = false;  // that only some of them ran
  Reign beyond;                  // the largest of those, if it is larger than all that they share

  [[nodiscard]] const Standing& largest() const { return reigns.back().back(); }
};

// Whether one sentence can say who is faster at this work.
bool fits_a_sentence(const Comparison& comparison);

// Of the warm cases without copies, in the order of the cases.
std::vector<Contest> contests_of(const Advice& advice, uint64_t file);

}  // namespace clsweep
