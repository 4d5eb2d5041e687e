#include "search/search.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "search/surrogate.hpp"

namespace clsweep {

// The numbers below `size` in a random order, storing only those that have been moved.
class Shuffle {
 public:
  Shuffle(uint64_t size, uint64_t seed) : left_(size), random_(seed) {}

  uint64_t draw() {
    const uint64_t place = random_() % left_--;
    const uint64_t number = at(place);
    moved_[place] = at(left_);
    moved_.erase(left_);
    return number;
  }

 private:
  [[nodiscard]] uint64_t at(uint64_t place) const {
    const auto found = moved_.find(place);
    return found == moved_.end() ? place : found->second;
  }

  uint64_t left_;
  std::mt19937_64 random_;
  std::unordered_map<uint64_t, uint64_t> moved_;
};

struct Attempt {
  uint64_t number = 0;
  bool by_model = false;
  bool finished = false;
  std::optional<double> cost;
};

struct Prospect {
  double promise = 0;
  uint64_t number = 0;
};

namespace {

// The model waits until this many random trials have worked or are under way, and a few have worked.
constexpr size_t random_trials = 10;
constexpr size_t least_known = 3;

// These bound the time of a choice, whatever the space and the number of trials.
constexpr size_t most_known = 160;
constexpr size_t most_pending = 32;
constexpr size_t most_neighbours = 128;
constexpr size_t random_prospects = 300;
constexpr size_t kept_prospects = 30;
constexpr size_t best_trials_varied = 4;
constexpr size_t climbs = 2;

// The finished attempts that the model learns from, the cheapest first. Of too many: the best, the latest,
// and some of every rank.
std::vector<Lesson> lessons_of(const std::vector<Attempt>& attempts, const Space& space) {
  std::vector<std::pair<double, size_t>> order;
  for (size_t at = 0; at < attempts.size(); ++at) {
    if (attempts[at].finished) order.emplace_back(attempts[at].cost.value_or(HUGE_VAL), at);
  }
  std::sort(order.begin(), order.end());
  const size_t stride = order.size() <= most_known ? 1 : ceil_div(order.size(), most_known / 4);
  std::vector<Lesson> lessons;
  for (size_t place = 0; place < order.size(); ++place) {
    const size_t at = order[place].second;
    if (place < most_known / 2 || at + most_known / 4 >= attempts.size() || place % stride == 0)
      lessons.push_back({space.at(attempts[at].number), attempts[at].cost});
  }
  return lessons;
}

}  // namespace

struct Search::State {
  State(const Space& searched, Strategy how, uint64_t seed)
      : space(searched), strategy(how), shuffle(space.size(), seed), random(~seed) {}

  Attempt& attempt_at(uint64_t number) {
    const auto [entry, is_new] = places.try_emplace(number, attempts.size());
    if (is_new) attempts.push_back({number});
    return attempts[entry->second];
  }

  uint64_t draw(bool in_its_order) {
    for (;;) {
      const uint64_t number = in_its_order ? in_order++ : shuffle.draw();
      if (!places.contains(number)) return number;
    }
  }

  [[nodiscard]] bool model_is_ready() const {
    size_t drawn = 0;
    size_t known = 0;
    for (const Attempt& attempt : attempts) {
      if (!attempt.by_model && (attempt.cost || !attempt.finished)) ++drawn;
      if (attempt.cost) ++known;
      if (drawn >= random_trials && known >= least_known) return true;
    }
    return false;
  }

  // The points that differ on one axis, or a sample of them that favours the next values.
  void add_neighbours(Point point, std::vector<uint64_t>& numbers) {
    const auto add = [&](size_t axis, uint64_t value) {
      const uint32_t own = std::exchange(point[axis], static_cast<uint32_t>(value));
      if (const auto number = space.find(point)) numbers.push_back(*number);
      point[axis] = own;
    };
    const size_t share = std::max<size_t>(most_neighbours / point.size(), 4);
    size_t moves = 0;
    for (const Axis& axis : space.axes()) moves += axis.values.size() - 1;
    for (size_t axis = 0; axis < point.size(); ++axis) {
      const size_t count = space.axes()[axis].values.size();
      if (moves <= most_neighbours || count <= share) {
        for (size_t value = 0; value < count; ++value) add(axis, value);
        continue;
      }
      add(axis, (point[axis] + 1) % count);
      add(axis, (point[axis] + count - 1) % count);
      for (size_t drawn = 2; drawn < share; ++drawn) add(axis, random() % count);
    }
  }

  // Starts from a random sample, the neighbours of the best trials and the last choice's runners-up, and
  // climbs from the most promising. Nothing if all of those have been tried.
  std::optional<uint64_t> choose() {
    const std::vector<Lesson> known = lessons_of(attempts, space);
    std::vector<Point> pending;
    for (auto at = attempts.rbegin(); at != attempts.rend() && pending.size() < most_pending; ++at) {
      if (!at->finished) pending.push_back(space.at(at->number));
    }
    if (!model) model.emplace(space.axes());
    model->learn(known, pending);

    std::vector<uint64_t> numbers;
    for (const Prospect& prospect : std::exchange(prospects, {})) numbers.push_back(prospect.number);
    for (uint64_t drawn = 0; drawn < std::min<uint64_t>(random_prospects, space.size()); ++drawn)
      numbers.push_back(space.size() <= random_prospects ? drawn : random() % space.size());
    for (size_t at = 0; at < std::min(best_trials_varied, known.size()); ++at)
      add_neighbours(known[at].point, numbers);

    std::unordered_set<uint64_t> seen;
    for (size_t climb = 0;; ++climb) {
      std::erase_if(numbers,
                    [&](uint64_t number) { return places.contains(number) || !seen.insert(number).second; });
      if (numbers.empty()) break;
      consider(std::exchange(numbers, {}));
      for (size_t at = 0; climb < climbs && at < std::min<size_t>(2, prospects.size()); ++at)
        add_neighbours(space.at(prospects[at].number), numbers);
    }
    if (prospects.empty()) return std::nullopt;
    return prospects.front().number;
  }

  void consider(const std::vector<uint64_t>& numbers) {
    std::vector<Point> points(numbers.size());
    std::transform(numbers.begin(), numbers.end(), points.begin(),
                   [&](uint64_t one) { return space.at(one); });
    const std::vector<double> promises = model->promise(points);
    for (size_t at = 0; at < numbers.size(); ++at) prospects.push_back({promises[at], numbers[at]});
    std::stable_sort(prospects.begin(), prospects.end(),
                     [](auto& a, auto& b) { return a.promise > b.promise; });
    prospects.resize(std::min(prospects.size(), kept_prospects));
  }

  const Space& space;
  Strategy strategy;
  Shuffle shuffle;
  uint64_t in_order = 0;
  std::vector<Attempt> attempts;
  std::unordered_map<uint64_t, size_t> places;  // of the points among the attempts

  std::mt19937_64 random;
  std::optional<Surrogate> model;
  std::vector<Prospect> prospects;  // the most promising first
};

Search::Search(const Space& space, Strategy strategy, uint64_t seed)
    : state_(std::make_unique<State>(space, strategy, seed)) {}

Search::~Search() = default;

std::optional<Proposal> Search::next(bool by_chance) {
  State& state = *state_;
  if (state.attempts.size() >= state.space.size()) return std::nullopt;
  std::optional<uint64_t> chosen;
  if (state.strategy == Strategy::model && !by_chance && state.model_is_ready()) chosen = state.choose();
  const bool in_order = state.strategy == Strategy::all && !by_chance;
  Attempt& attempt = state.attempt_at(chosen ? *chosen : state.draw(in_order));
  attempt.by_model = chosen.has_value();
  return Proposal{attempt.number, !attempt.by_model && !in_order};
}

void Search::tell(uint64_t number, std::optional<double> cost) {
  Attempt& attempt = state_->attempt_at(number);
  attempt.finished = true;
  attempt.cost = cost && std::isfinite(*cost) ? cost : std::nullopt;
}

}  // namespace clsweep
