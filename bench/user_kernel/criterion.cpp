#include "user_kernel/criterion.hpp"

#include <fmt/format.h>

#include <cmath>
#include <mutex>

#include "model/errors.hpp"

namespace clsweep {
namespace {

struct Precision {
  double epsilon = 0;   // the step between neighbours at 1
  double smallest = 0;  // and at 0
  // Room for fusing, reordering and the few units in the last place that OpenCL's functions may be off.
  double rtol = 0;
  // The same for a sum. In float it must show one lost group among 16,384.
  double sum_rtol = 0;
  // What rounding leaves of a zero, as a share of the values that cancelled.
  double noise = 0;
};

// All zeros for integers, which are exact.
Precision precision_of(Type type) {
  if (type == Type::f16) return {0x1p-10, 0x1p-24, 2e-2, 2e-2, 1e-3};
  if (type == Type::f32) return {0x1p-23, 0x1p-149, 1e-4, 4e-5, 1e-6};
  return type == Type::f64 ? Precision{0x1p-52, 0x1p-1074, 1e-10, 1e-10, 1e-12} : Precision{};
}

struct Tolerance {
  double relative = 0;
  double absolute = 0;
  double typical = 0;  // a smaller value is judged as if it had this size

  [[nodiscard]] Number around(Number expected) const {
    return absolute + relative * std::max<Number>(std::abs(expected), typical);
  }

  // A NaN matches only a NaN.
  [[nodiscard]] bool admits(Number got, Number expected) const {
    if (std::isnan(got) || std::isnan(expected)) return std::isnan(got) && std::isnan(expected);
    return got == expected || (std::isfinite(expected) && std::abs(got - expected) <= around(expected));
  }

  [[nodiscard]] std::string mismatch_text(Number got, Number expected) const {
    const auto text = [](Number value) {
      return value == std::floor(value) && std::abs(value) < 0x1p64
                 ? fmt::format("{:.0f}", value)
                 : fmt::format("{:.12g}", static_cast<double>(value));
    };
    const double room = std::isfinite(expected) ? static_cast<double>(around(expected)) : 0;
    return fmt::format("got {}, expected {}{}", text(got), text(expected),
                       room > 0 ? fmt::format(" within {:.2g} (rtol {:.2g})", room, relative) : "");
  }
};

// `sizes.typical` is 0 where the answer has only zeros, and so no size to follow.
Tolerance tolerance_for(const Criterion& criterion, Type expected_type, const Survey& sizes) {
  const Type type = criterion.start.format.scalar;
  const Precision own = precision_of(type);
  // A kernel that only nudges its values is held to a tenth of the nudge, or any nudge would pass.
  const double usual = std::min(own.rtol, std::max(sizes.change / 10, 4 * own.epsilon));
  const double relative = criterion.rtol.value_or(std::max(usual, rounding_of(expected_type, type)));
  const double typical = sizes.typical;
  if (criterion.atol || !is_float(type)) return {relative, criterion.atol.value_or(0)};
  if (typical == 0) return {relative, own.noise};
  // Subnormal values are coarse, but a kernel that writes zeros for them must still fail.
  const double smallest = criterion.flushes_subnormals ? own.smallest / own.epsilon : own.smallest;
  const double step = std::min(std::max(smallest, precision_of(expected_type).smallest), typical / 4);
  return {relative, std::max(own.noise * (criterion.rtol ? std::min(sizes.bulk, 1.0) : sizes.bulk), step),
          typical};
}

struct Total {
  Number sum = 0;
  Number squares = 0;
  uint64_t terms = 0;

  static Total of(const Numbers& partials) {
    Total all;
    std::mutex mutex;
    in_stretches(partials.count, [&](uint64_t first, uint64_t length) {
      Total part;
      for (const Number value : partials.load(first, length))
        part += {value, value * value, value != 0 ? 1U : 0U};
      const std::lock_guard lock(mutex);
      all += part;
    });
    return all;
  }

  Total& operator+=(const Total& other) {
    return *this = {sum + other.sum, squares + other.squares, terms + other.terms};
  }

  // The rounding of partial results partly cancels, so their sum is held to a quarter of one's share. Where
  // the terms themselves cancel, their rounding does not shrink with the sum.
  [[nodiscard]] double room(const Precision& precision, bool one_sided) const {
    const double share = one_sided ? 1 : 0.25 / static_cast<double>(std::max<uint64_t>(terms, 1));
    const double relative = std::min(precision.sum_rtol, std::max(share, 8 * precision.epsilon));
    return static_cast<double>(std::max(relative * std::abs(sum), precision.sum_rtol * std::sqrt(squares)));
  }
};

Match compare_sums(const Criterion& criterion, const Numbers& got, const Numbers& other, bool is_peer) {
  const Total ours = Total::of(got);
  const Total theirs = Total::of(other);
  const Precision own = precision_of(got.format.scalar);
  const auto size = static_cast<double>(std::abs(theirs.sum));
  Tolerance tolerance =
      tolerance_for(criterion, other.format.scalar, {.typical = size, .bulk = size, .change = 1});
  if (!criterion.rtol) {
    const double room = std::max(ours.room(own, criterion.rounds_toward_zero),
                                 is_peer ? theirs.room(own, criterion.rounds_toward_zero) : 0);
    tolerance = {rounding_of(other.format.scalar, got.format.scalar), criterion.atol.value_or(0) + room};
    if (size > 0 && std::isfinite(ours.sum))
      tolerance = {tolerance.relative + room / size, criterion.atol.value_or(0)};
  }
  if (std::isfinite(ours.sum) && tolerance.admits(ours.sum, theirs.sum)) return {};
  return {fmt::format("The sum of {} is wrong: {}.", criterion.buffer,
                      tolerance.mismatch_text(ours.sum, theirs.sum))};
}

struct Differences {
  uint64_t count = 0;
  uint64_t first = UINT64_MAX;
  Number largest = 0;  // value among them, on either side
  Number widest = 0;
  // Pairs of values that could be rounding noise, and those of them whose signs differ.
  uint64_t small = 0;
  uint64_t opposed = 0;

  void merge(const Differences& other) {
    *this = {count + other.count,
             std::min(first, other.first),
             std::max(largest, other.largest),
             std::max(widest, other.widest),
             small + other.small,
             opposed + other.opposed};
  }
};

// Whether a stretch is well within the tolerance, and has no value that could be noise.
bool plainly_agree(const Doubles& ours, const Doubles& theirs, uint64_t length, const Tolerance& tolerance,
                   double noise) {
  bool agree = ours.is_exact && theirs.is_exact;
  for (uint64_t k = 0; agree && k < length; ++k) {
    const double size = std::abs(theirs.values[k]);
    const double room = tolerance.absolute + tolerance.relative * std::max(size, tolerance.typical);
    agree = std::isfinite(room) && std::abs(ours.values[k] - theirs.values[k]) <= 0.99 * room &&
            (size > noise || size == 0);
  }
  return agree;
}

Differences differences_of(const Numbers& got, const Numbers& other, const Tolerance& tolerance,
                           double noise) {
  Differences all;
  std::mutex mutex;
  in_stretches(got.count, [&](uint64_t first, uint64_t length) {
    if (plainly_agree({got, first, length}, {other, first, length}, length, tolerance, noise)) return;
    const std::vector<Number> ours = got.load(first, length);
    const std::vector<Number> theirs = other.load(first, length);
    Differences part;
    for (uint64_t k = 0; k < length; ++k) {
      const Number size =
          std::isnan(ours[k] - theirs[k]) ? INFINITY : std::max(std::abs(ours[k]), std::abs(theirs[k]));
      if (size <= noise && ours[k] != 0 && theirs[k] != 0) {
        ++part.small;
        part.opposed += (ours[k] < 0) != (theirs[k] < 0) ? 1 : 0;
      }
      if (!tolerance.admits(ours[k], theirs[k]))
        part.merge({1, first + k, size, std::isinf(size) ? size : std::abs(ours[k] - theirs[k])});
    }
    const std::lock_guard lock(mutex);
    all.merge(part);
  });
  return all;
}

Match compare_values(const Criterion& criterion, const Numbers& got, const Numbers& other, bool is_peer) {
  const std::string& buffer = criterion.buffer;
  if (got.count != other.count)
    return {fmt::format("{} has {} values, not {}.", buffer, got.count, other.count)};
  // What a launch leaves alone says nothing of the size of what it writes.
  Survey sizes = survey(other, &criterion.start);
  const Survey ours = survey(got, &criterion.start);
  // An answer that differs from the first contents only by rounding, as a file of another type does, is no
  // nudge.
  const Precision own = precision_of(got.format.scalar);
  const double change =
      sizes.change > 16 * own.epsilon ? std::max(sizes.change, ours.count > 0 ? ours.change : 0) : 1;
  if (is_peer && ours.typical > 0 && (sizes.typical == 0 || ours.typical < sizes.typical)) sizes = ours;
  if (sizes.typical == 0) sizes = survey(other, nullptr);
  sizes.change = change;
  const Tolerance tolerance = tolerance_for(criterion, other.format.scalar, sizes);

  // Not above the noise of 1: beside a huge value, what is real cannot be told from noise.
  const double noise = criterion.atol ? 0 : own.noise * std::min(sizes.largest, 1.0);
  const Differences found = differences_of(got, other, tolerance, noise);
  if (found.count == 0) return {};
  if (criterion.flushes_subnormals && !is_peer && found.largest < own.smallest / own.epsilon) {
    throw Unsupported(
        fmt::format("The device may flush subnormal {} values to zero, and much of {} should be that small.",
                    name_of(got.format.scalar), buffer));
  }

  // Where most of an answer should be zero, as in a unit matrix, its typical value is itself noise. That
  // shows in signs that differ at random, at about the size that rounding gives.
  const bool is_tiny = found.largest <= noise && found.largest >= 1e-4 * noise;
  if (is_tiny && found.opposed > 0 && 8 * found.opposed >= found.small &&
      8 * found.opposed <= 7 * found.small)
    return {.noise = found.count};
  // Large terms that cancel leave more than the result alone can show.
  const bool may_be_rounding =
      is_float(got.format.scalar) &&
      found.widest <= std::max(10 * own.noise * sizes.largest, std::min(own.noise, sizes.largest / 4));
  const double rounding = may_be_rounding ? static_cast<double>(found.widest) : 0;
  return {
      .difference = fmt::format(
          "{} of {} values are wrong. The first is at {}: {}.{}", found.count, got.count,
          criterion.place ? criterion.place(found.first) : fmt::format("index {} of {}", found.first, buffer),
          tolerance.mismatch_text(got.load(found.first, 1)[0], other.load(found.first, 1)[0]),
          rounding_advice(rounding)),
      .rounding = rounding};
}

Match compare_by(const Criterion& criterion, const Numbers& got, const Numbers& other, bool is_peer) {
  if (criterion.by_members) return criterion.by_members(got, other, is_peer);
  return (criterion.by_sum ? compare_sums : compare_values)(criterion, got, other, is_peer);
}

}  // namespace

double rounding_of(Type file_type, Type buffer_type) {
  const double epsilon = precision_of(file_type).epsilon;
  if (epsilon <= precision_of(buffer_type).epsilon) return 0;
  // A float answer was probably computed in the file's type too. An integer was only stored in it.
  return is_float(buffer_type) ? 4 * epsilon : epsilon / 2;
}

std::string rounding_advice(double difference) {
  if (difference <= 0) return "";
  return fmt::format(
      " No difference is above {:.2g}. If rounding explains that, as where large terms cancel, give --atol "
      "{:.0e}.",
      difference, 2 * difference);
}

Number sum_of(const Numbers& partials) { return Total::of(partials).sum; }

Match Criterion::against_expected(const Numbers& got, const Numbers& expected) const {
  return compare_by(*this, got, expected, false);
}

Match Criterion::against_peer(const Numbers& got, const Numbers& peer) const {
  return compare_by(*this, got, peer, true);
}

}  // namespace clsweep
