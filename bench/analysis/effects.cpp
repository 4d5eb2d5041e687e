#include "analysis/effects.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <numeric>

#include "analysis/factors.hpp"

namespace clsweep {
namespace {

constexpr double least_effect = 1.05;
constexpr double false_effects = 0.05;  // the chance that any factor of a search is wrongly said to matter
constexpr double least_freedom = 3;

// Bounds the cost of the fit. The rarest values beyond it share a column, and get no figure.
constexpr size_t most_fitted_columns = 384;

// Slight, so that a difference which the trials do not fix shows as an enormous variance.
constexpr double shrinkage = 1e-4;

// A difference is given only if it is about as well known as one between two pairs of trials, or better.
constexpr double most_variance = 1.2;

// Every trial of a search was timed in the same way, before any race.
double log_time_of(const Result& trial) {
  const double seen = trial.spec.trial ? trial.spec.trial->seconds.value_or(0) : 0;
  return std::log(seen > 0 ? seen : trial.seconds->median);
}

// The levels of a factor, commonest first.
std::vector<size_t> commonest_levels(const Factor& factor) {
  std::vector<size_t> levels(factor.values.size());
  std::iota(levels.begin(), levels.end(), 0);
  std::stable_sort(levels.begin(), levels.end(),
                   [&](size_t a, size_t b) { return factor.counts[a] > factor.counts[b]; });
  return levels;
}

// The logarithm of the time as a sum with one term for each factor, by least squares.
class AdditiveFit {
 public:
  AdditiveFit(const std::vector<Factor>& factors, const std::vector<double>& logs)
      : most_levels_(std::max<size_t>(most_fitted_columns / factors.size(), 2)) {
    Eigen::Index width = 0;
    for (const Factor& factor : factors) {
      auto& columns = columns_.emplace_back(factor.values.size());
      const std::vector<size_t> levels = commonest_levels(factor);
      for (size_t rank = 0; rank < levels.size(); ++rank)
        columns[levels[rank]] = rank <= most_levels_ ? width++ : width - 1;
    }
    const auto count = static_cast<double>(logs.size());
    const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / count;
    Eigen::MatrixXd gram = shrinkage * Eigen::MatrixXd::Identity(width, width);
    Eigen::VectorXd sums = Eigen::VectorXd::Zero(width);
    double squares = 0;
    std::vector<Eigen::Index> row(factors.size());
    for (size_t trial = 0; trial < logs.size(); ++trial) {
      for (size_t k = 0; k < factors.size(); ++k) row[k] = columns_[k][factors[k].levels[trial]];
      const double centred = logs[trial] - mean;
      squares += centred * centred;
      for (const Eigen::Index a : row) {
        sums(a) += centred;
        for (const Eigen::Index b : row) gram(a, b) += 1;
      }
    }
    inverse_ = gram.llt().solve(Eigen::MatrixXd::Identity(width, width));
    terms_ = inverse_.lazyProduct(sums);
    freedom_ = std::round(count - static_cast<double>(width) + shrinkage * inverse_.trace());
    scatter_ = std::sqrt(std::max(squares - terms_.dot(sums), 0.0) / std::max(freedom_, 1.0));
  }

  [[nodiscard]] size_t most_levels() const { return most_levels_; }
  [[nodiscard]] double freedom() const { return freedom_; }
  [[nodiscard]] double scatter() const { return scatter_; }
  [[nodiscard]] double term(size_t factor, size_t level) const { return terms_(columns_[factor][level]); }

  // Of the difference between two levels, in units of one trial's.
  [[nodiscard]] double variance(size_t factor, size_t one, size_t other) const {
    const Eigen::Index a = columns_[factor][one];
    const Eigen::Index b = columns_[factor][other];
    return inverse_(a, a) + inverse_(b, b) - 2 * inverse_(a, b);
  }

 private:
  size_t most_levels_;
  std::vector<std::vector<Eigen::Index>> columns_;  // by factor and level
  Eigen::MatrixXd inverse_;
  Eigen::VectorXd terms_;
  double freedom_ = 0;
  double scatter_ = 0;
};

// How many standard errors none of so many differences passes by chance: a bound on the normal tail, carried
// over to Student's distribution.
double errors_needed(double differences, double freedom) {
  const double z_squared = 2 * std::log(differences / false_effects);
  return std::sqrt(freedom * std::expm1(z_squared / (freedom - 0.5)));
}

// `logs` is by level.
Effect effect_with(const Factor& factor, const std::map<size_t, double>& logs) {
  double least = logs.begin()->second;
  for (const auto& [level, value] : logs) least = std::min(least, value);
  Effect effect{factor.name, Influence::matters};
  for (const auto& [level, value] : logs)
    effect.values.push_back({factor.values[level], factor.counts[level], std::exp(value - least)});
  return effect;
}

Effect fitted_effect(const std::vector<Factor>& factors, size_t k, const AdditiveFit& fit) {
  const Factor& factor = factors[k];
  std::vector<size_t> levels = commonest_levels(factor);
  levels.resize(std::min(levels.size(), fit.most_levels()));
  std::erase_if(levels, [&](size_t level) { return factor.counts[level] < 2; });
  if (levels.size() < 2 || fit.freedom() < least_freedom) return {factor.name, Influence::too_few};

  std::map<size_t, double> terms;
  bool is_fixed = false;
  for (const size_t level : levels) {
    const double variance = fit.variance(k, level, levels[0]);
    if (variance <= most_variance) terms[level] = fit.term(k, level);
    is_fixed |= level != levels[0] && variance < 0.01 / shrinkage;
  }
  if (terms.size() < 2) return {factor.name, is_fixed ? Influence::too_few : Influence::entangled};

  const auto differences = static_cast<double>(factors.size() * terms.size() * (terms.size() - 1)) / 2;
  const double errors = errors_needed(differences, fit.freedom());
  for (const auto& [a, slower] : terms) {
    for (const auto& [b, faster] : terms) {
      if (slower - faster > std::log(least_effect) &&
          slower - faster > errors * fit.scatter() * std::sqrt(fit.variance(k, a, b)))
        return effect_with(factor, terms);
    }
  }
  return {factor.name, Influence::unclear};
}

// Where nothing else varied, each value is one case, and the cases' own intervals decide.
Effect sole_effect(const Factor& factor, const std::vector<const Result*>& trials) {
  const auto [best, worst] = std::minmax_element(
      trials.begin(), trials.end(), [](auto* a, auto* b) { return a->seconds->median < b->seconds->median; });
  const Estimate& fastest = *(*best)->seconds;
  const Estimate& slowest = *(*worst)->seconds;
  if (tied(fastest, slowest) || slowest.median < least_effect * fastest.median)
    return {factor.name, Influence::unclear};
  std::map<size_t, double> logs;
  for (size_t trial = 0; trial < trials.size(); ++trial)
    logs[factor.levels[trial]] = std::log(trials[trial]->seconds->median);
  return effect_with(factor, logs);
}

bool has_less_slowdown(const ValueEffect& a, const ValueEffect& b) { return a.slowdown < b.slowdown; }

}  // namespace

const ValueEffect& Effect::fastest() const {
  return *std::min_element(values.begin(), values.end(), has_less_slowdown);
}

const ValueEffect& Effect::slowest() const {
  return *std::max_element(values.begin(), values.end(), has_less_slowdown);
}

std::vector<Effect> effects_of(std::vector<const Result*> trials) {
  // Event times and wall times are never set against each other, so the rarer kind is left out.
  const auto by_wall = [](const Result* trial) { return trial->timer == Timer::wall; };
  const bool mostly_wall = 2 * std::count_if(trials.begin(), trials.end(), by_wall) > std::ssize(trials);
  std::erase_if(trials, [&](const Result* trial) { return by_wall(trial) != mostly_wall; });

  const std::vector<Factor> factors = factors_of(trials);
  if (factors.empty()) return {};
  if (factors.size() == 1) return {sole_effect(factors[0], trials)};

  std::vector<double> logs(trials.size());
  std::transform(trials.begin(), trials.end(), logs.begin(), [](auto* trial) { return log_time_of(*trial); });
  const AdditiveFit fit(factors, logs);
  std::vector<Effect> effects(factors.size());
  for (size_t k = 0; k < factors.size(); ++k) effects[k] = fitted_effect(factors, k, fit);
  const auto strength = [](const Effect& effect) {
    return effect.values.empty() ? 0 : effect.slowest().slowdown;
  };
  std::stable_sort(effects.begin(), effects.end(),
                   [&](auto& a, auto& b) { return strength(a) > strength(b); });
  return effects;
}

}  // namespace clsweep
