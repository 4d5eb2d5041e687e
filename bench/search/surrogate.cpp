#include "search/surrogate.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "search/features.hpp"

namespace clsweep {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

// Scores are in standard deviations, and variances are shares of the process's own.
constexpr double worst_score = 1.25;  // how slow the slowest points are says nothing about the fastest
constexpr float usual_noise = 0.025F;
constexpr float least_noise = 1e-3F;  // keeps the covariance positive definite in single precision
constexpr float noise_of_worst = 0.15F;

// How far the logarithm of a weight is expected to be from the first guess, and how fast it moves.
constexpr float weight_spread = 0.55F;
constexpr float learning_rate = 0.3F;
constexpr int first_steps = 5;

// Kernels have narrow optima far from their broad ones, so the search is bolder than the model would have it.
constexpr double boldness = 1.25;
constexpr double least_gain = 0.45;

// But from this many trials on, every fourth choice is timid, and finishes off the best region so far.
constexpr Index trials_before_timid = 40;
constexpr double timidity = 0.6;

// A failure counts as a trial behind this share of the others. As the very worst it would keep the search
// from the edge of what the device can do, where the best points often are.
constexpr double rank_of_failure = 0.7;

// By this many trials most lie around one optimum, and would push every other region far down the ranks. So
// from then on costs that differ by about this share, or less, share their ranks.
constexpr size_t crowded_trials = 50;
constexpr double crowded_blur = 0.07;

// For each, the share of the trials that did better: more than 0, and less than 1.
std::vector<double> ranks_of(const std::vector<Lesson>& known) {
  std::vector<double> logarithms;
  for (const Lesson& lesson : known) {
    if (lesson.cost) logarithms.push_back(std::log(std::max(*lesson.cost, 1e-300)));
  }
  const double blur = known.size() < crowded_trials ? 1e-6 : crowded_blur;
  std::vector<double> ranks;
  for (const double own : logarithms) {
    double better = 0;
    for (const double other : logarithms)
      better += 1 / (1 + std::exp(std::clamp((other - own) / blur, -30.0, 30.0)));
    ranks.push_back(better / static_cast<double>(logarithms.size()));
  }
  ranks.resize(known.size(), rank_of_failure);
  return ranks;
}

// Close to the normal distribution's quantile: Tukey's lambda distribution.
double normal_score(double share) { return 4.91 * (std::pow(share, 0.14) - std::pow(1 - share, 0.14)); }

// Between a square, which makes trends smooth, and a straight line, which allows steps.
template <class Levels>
auto unlikeness(const Levels& levels, float level) {
  const auto gap = (levels.array() - level).abs().min(1.0F);
  return gap * (0.4F + 0.6F * gap);
}

// The inverse of the Cholesky factor.
MatrixXf whitening_of(const MatrixXf& covariance) {
  MatrixXf inverse = MatrixXf::Identity(covariance.rows(), covariance.rows());
  Eigen::LLT<MatrixXf>(covariance).matrixL().solveInPlace(inverse);
  return inverse;
}

}  // namespace

struct Surrogate::Process {
  explicit Process(const std::vector<Axis>& axes)
      : features(axes),
        count(static_cast<Index>(features.all.size())),
        guesses(ArrayXf::Constant(count + 1, usual_noise)),
        drift(ArrayXf::Zero(count + 1)),
        steepness(ArrayXf::Ones(count + 1)) {
    for (Index f = 0; f < count; ++f) guesses[f] = features.all[f].weight;
    weights = guesses;
  }

  // A row for each point.
  [[nodiscard]] MatrixXf describe(const std::vector<Point>& points) const {
    MatrixXf levels(static_cast<Index>(points.size()), count);
    for (Index f = 0; f < count; ++f) {
      const Feature& feature = features.all[f];
      for (Index row = 0; row < levels.rows(); ++row)
        levels(row, f) = feature.levels[points[row][feature.axis]];
    }
    return levels;
  }

  // Of each row with each of the first `columns` points tried.
  [[nodiscard]] MatrixXf likeness(const MatrixXf& levels, Index columns) const {
    MatrixXf distance = MatrixXf::Zero(levels.rows(), columns);
    for (Index column = 0; column < columns; ++column) {
      for (Index f = 0; f < count; ++f)
        distance.col(column).array() += weights[f] * unlikeness(levels.col(f), tried(column, f));
    }
    // The limit keeps products clear of subnormal numbers, which are slow.
    return (-distance.array().min(20.0F)).exp();
  }

  // Conditions on the first `used` points, of which those with scores come first. Returns their covariance.
  MatrixXf condition(Index used) {
    const Index known = scores.size();
    MatrixXf covariance = likeness(tried.topRows(used), used);
    covariance.diagonal().array() += weights[count] + least_noise;
    covariance.diagonal().head(known) += noise;
    whitening = whitening_of(covariance);
    const VectorXf ones = whitening.topLeftCorner(known, known).rowwise().sum();
    surprises = whitening.topLeftCorner(known, known) * scores;
    mean = ones.dot(surprises) / ones.squaredNorm();
    surprises -= mean * ones;
    variance = std::max(surprises.squaredNorm() / static_cast<float>(known), 1e-2F);
    return covariance;
  }

  // One step towards the most probable weights. Each trial changes them little, so one step keeps up.
  void adjust_weights() {
    const Index known = scores.size();
    const MatrixXf covariance = condition(known);
    const MatrixXf back = whitening.transpose();
    const VectorXf pull = back * surprises;
    MatrixXf misfit = back * whitening;
    for (Index column = 0; column < known; ++column)
      misfit.col(column) = pull * (pull[column] / variance) - misfit.col(column);
    ArrayXf slope = ArrayXf::Zero(count + 1);
    slope[count] = misfit.trace() / 2;
    misfit.array() *= covariance.array();
    for (Index f = 0; f < count; ++f) {
      for (Index column = 1; column < known; ++column) {
        slope[f] -= (misfit.col(column).head(column).array() *
                     unlikeness(tried.col(f).head(column), tried(column, f)))
                        .sum();
      }
    }
    slope = slope * weights - drift / (weight_spread * weight_spread);
    steepness = 0.8F * steepness + 0.2F * slope.square();
    drift += learning_rate * slope / (steepness.sqrt() + 0.5F);
    weights = guesses * drift.exp();
  }

  Features features;
  Index count;

  // For each feature, and last for the noise.
  ArrayXf guesses;
  ArrayXf drift;      // the logarithm of the weight over its guess
  ArrayXf steepness;  // the recent mean square of the slope
  ArrayXf weights;

  MatrixXf tried;  // the known points, and then the pending ones
  VectorXf scores;
  VectorXf noise;
  MatrixXf whitening;
  VectorXf surprises;  // the scores, whitened; those of pending points would be 0
  float mean = 0;
  float variance = 1;
  float best = 0;
  size_t choices = 0;
};

Surrogate::Surrogate(const std::vector<Axis>& axes) : process_(std::make_unique<Process>(axes)) {}

Surrogate::~Surrogate() = default;

void Surrogate::learn(const std::vector<Lesson>& known, const std::vector<Point>& pending) {
  Process& process = *process_;
  const int steps = process.choices++ == 0 ? first_steps : 1;
  const auto count = static_cast<Index>(known.size());
  const std::vector<double> ranks = ranks_of(known);
  std::vector<Point> points;
  process.scores.resize(count);
  process.noise.resize(count);
  for (Index at = 0; at < count; ++at) {
    const double rank = ranks[at];
    points.push_back(known[at].point);
    process.scores[at] = static_cast<float>(std::min(normal_score(rank), worst_score));
    process.noise[at] = noise_of_worst * static_cast<float>(rank * rank);
  }
  process.scores.array() -= process.scores.mean();
  process.scores /= std::max(std::sqrt(process.scores.squaredNorm() / static_cast<float>(count)), 1e-4F);
  process.best = process.scores.minCoeff();
  for (Index at = 0; at < count; ++at) process.scores[at] -= process.features.handicap(points[at]);
  points.insert(points.end(), pending.begin(), pending.end());
  process.tried = process.describe(points);

  for (int step = 0; step < steps; ++step) process.adjust_weights();
  process.condition(process.tried.rows());
}

std::vector<double> Surrogate::promise(const std::vector<Point>& points) const {
  const Process& process = *process_;
  const MatrixXf back = process.whitening.transpose();
  const MatrixXf explained = process.likeness(process.describe(points), process.tried.rows()) * back;
  const VectorXf offsets = explained.leftCols(process.surprises.size()) * process.surprises;
  const VectorXf certainty = explained.rowwise().squaredNorm();

  const bool timid = process.scores.size() >= trials_before_timid && process.choices % 4 == 0;
  const double goal = process.best - (timid ? 0 : least_gain);
  std::vector<double> gains(points.size());
  for (Index at = 0; at < offsets.size(); ++at) {
    const double expected = process.mean + process.features.handicap(points[at]) + offsets[at];
    const double doubt =
        (timid ? timidity : boldness) * std::sqrt(process.variance * std::max(1.0 - certainty[at], 1e-6));
    const double lead = (goal - expected) / doubt / std::numbers::sqrt2;
    gains[at] = doubt * (lead * std::erfc(-lead) + std::exp(-lead * lead) * std::numbers::inv_sqrtpi) /
                std::numbers::sqrt2;
  }
  return gains;
}

}  // namespace clsweep
