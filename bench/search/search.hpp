// Chooses which point of a space to try next. It sees only the space and the costs.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "search/space.hpp"

namespace clsweep {

enum class Strategy { model, random, all };
constexpr auto names(Strategy /*tag*/) { return std::array{"model", "random", "all"}; }

struct Proposal {
  uint64_t number = 0;    // in the space
  bool by_chance = true;  // drawn evenly from those left: not chosen by the model, nor next in `all`
};

class Search {
 public:
  // The space must outlive the search. `all` takes the points in their order.
  Search(const Space& space, Strategy strategy, uint64_t seed);
  ~Search();

  // A point that was neither proposed nor told before; nothing if none is left. Earlier proposals may still
  // be under way. With `by_chance` it is drawn at random, whatever the strategy.
  std::optional<Proposal> next(bool by_chance = false);
  // What a point cost, or nothing if it failed. It need not have been proposed, and a later word replaces an
  // earlier one.
  void tell(uint64_t number, std::optional<double> cost);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clsweep
