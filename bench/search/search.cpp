#include "search/search.hpp"

#include <random>
#include <set>

namespace clsweep {

struct Search::State {
  const Space& space;
  Strategy strategy;
  std::mt19937_64 random;
  std::set<uint64_t> taken;
};

Search::Search(const Space& space, Strategy strategy, uint64_t seed)
    : state_(std::make_unique<State>(State{space, strategy, std::mt19937_64(seed)})) {}

Search::~Search() = default;

std::optional<Proposal> Search::next(bool /*by_chance*/) {
  State& state = *state_;
  if (state.taken.size() == state.space.size()) return std::nullopt;
  for (uint64_t in_order = 0;; ++in_order) {
    const uint64_t number = state.strategy == Strategy::all ? in_order : state.random() % state.space.size();
    if (state.taken.insert(number).second) return Proposal{number};
  }
}

void Search::tell(uint64_t number, std::optional<double> /*cost*/) { state_->taken.insert(number); }

}  // namespace clsweep
