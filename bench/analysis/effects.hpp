// Which macros of a user's kernel mattered, and how much. docs/advice.md explains the model.
#pragma once

#include "model/result.hpp"

namespace clsweep {

enum class Influence {
  matters,
  unclear,    // its values differ by no more than the trials scatter
  entangled,  // it changed only along with others
  too_few,
};
constexpr auto names(Influence /*tag*/) { return std::array{"matters", "unclear", "entangled", "too_few"}; }

struct ValueEffect {
  std::string value;
  uint64_t trials = 0;
  double slowdown = 1;  // against the best value, with the other macros allowed for
};

// Of a macro, of several that always varied together, or of the local size.
struct Effect {
  std::string name;
  Influence verdict = Influence::too_few;
  std::vector<ValueEffect> values;  // in ascending order of value; none unless it matters

  [[nodiscard]] const ValueEffect& fastest() const;
  [[nodiscard]] const ValueEffect& slowest() const;
};

// From the ok cases of one search. Those that matter come first, the strongest leading.
std::vector<Effect> effects_of(std::vector<const Result*> trials);

}  // namespace clsweep
