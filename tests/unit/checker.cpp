// The checks of users' kernels, on answers that are made here as a kernel would round them.
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "model/errors.hpp"
#include "user_kernel/criterion.hpp"

namespace clsweep {
namespace {

using Values = std::vector<Number>;

Numbers stored(Type type, const Values& values) {
  const auto bytes = std::make_shared<std::vector<std::byte>>(values.size() * size_of(type));
  for (size_t k = 0; k < values.size(); ++k) store_number(type, *bytes, k, values[k]);
  Numbers numbers = Numbers::in_memory({type}, *bytes);
  numbers.read = [bytes, read = numbers.read](void* out, uint64_t first, uint64_t count) {
    read(out, first, count);
  };
  return numbers;
}

Number rounded(Type type, Number value) {
  std::array<std::byte, 8> bytes{};
  store_number(type, bytes, 0, value);
  return load_number(type, bytes, 0);
}

template <class Terms>
Number sum_in(Type type, Terms first, Terms last) {
  return std::accumulate(first, last, Number{0},
                         [&](Number sum, Number term) { return rounded(type, sum + term); });
}

Values times(Values values, Number factor) {
  for (Number& value : values) value *= factor;
  return values;
}

// A buffer that starts with the default contents, or with zeros if it holds partial sums.
struct Checker {
  Type type;
  bool by_sum = false;
  std::optional<double> rtol;
  std::optional<double> atol;

  [[nodiscard]] Criterion criterion(size_t count) const {
    return {"out", stored(type, Values(count, by_sum ? 0 : 0.375)), rtol, atol, by_sum};
  }
  [[nodiscard]] bool verifies(const Values& got, const Values& expected,
                              std::optional<Type> file = {}) const {
    return !criterion(got.size())
                .against_expected(stored(type, got), stored(file.value_or(type), expected))
                .difference;
  }
  // How many of the two orders in which the cases can come find them alike.
  [[nodiscard]] int agreements(const Values& a, const Values& b) const {
    const auto agrees = [&](const Values& x, const Values& y) {
      return criterion(x.size()).against_peer(stored(type, x), stored(type, y)).difference ? 0 : 1;
    };
    return agrees(a, b) + agrees(b, a);
  }
};

// Sums of random terms, each added forwards and backwards in the type, and exactly.
struct Sums {
  Values forwards;
  Values backwards;
  Values exact;

  Sums(Type type, size_t count, size_t terms_each, Number scale, bool cancelling, std::mt19937_64& random) {
    Values terms(terms_each);
    while (exact.size() < count) {
      for (Number& term : terms)
        term = rounded(
            type, scale * (std::ldexp(static_cast<Number>(random() >> 11), -53) - (cancelling ? 0.5 : 0)));
      forwards.push_back(sum_in(type, terms.begin(), terms.end()));
      backwards.push_back(sum_in(type, terms.rbegin(), terms.rend()));
      exact.push_back(std::accumulate(terms.begin(), terms.end(), Number{0}));
    }
  }
};

// Every power of ten from 1e-20 to 1e20 at which the type holds a sum of 256 terms, and the terms.
template <class Check>
void at_every_scale(const Check& check) {
  std::mt19937_64 random(11);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases each time
  for (const Type type : {Type::f16, Type::f32, Type::f64}) {
    for (int power = type == Type::f16 ? -5 : -20; power <= (type == Type::f16 ? 2 : 20); ++power) {
      for (const bool cancelling : {false, true}) {
        SCOPED_TRACE(testing::Message()
                     << name_of(type) << " at 1e" << power << (cancelling ? ", cancelling" : ""));
        check(type, std::pow(10.0L, power), cancelling, random);
      }
    }
  }
}

TEST(Checker, PassesAnotherOrderAndFailsZerosOrAWrongScale) {
  at_every_scale([](Type type, Number scale, bool cancelling, std::mt19937_64& random) {
    const Sums sums(type, 200, size_t{4} << random() % 7, scale, cancelling, random);
    const Checker checker{type};
    EXPECT_TRUE(checker.verifies(sums.forwards, sums.backwards));
    EXPECT_TRUE(checker.verifies(sums.forwards, sums.exact, Type::f64));
    EXPECT_EQ(checker.agreements(sums.forwards, sums.backwards), 2);
    const Number error = type == Type::f16 ? 0.05 : 0.01;
    for (const Number factor : {Number{0}, 1 + error, 1 - error}) {
      EXPECT_FALSE(checker.verifies(times(sums.forwards, factor), sums.exact, Type::f64)) << factor;
      EXPECT_EQ(checker.agreements(times(sums.forwards, factor), sums.backwards), 0) << factor;
    }
  });
}

TEST(Checker, PassesASumInAnotherOrderAndFailsOneThatLosesAGroup) {
  at_every_scale([](Type type, Number scale, bool cancelling, std::mt19937_64& random) {
    const Sums sums(type, type == Type::f16 ? 100 : 10'000, 4, scale, cancelling, random);
    const Values total = {std::accumulate(sums.exact.begin(), sums.exact.end(), Number{0})};
    const Checker checker{type, true};
    EXPECT_TRUE(checker.verifies(sums.forwards, total, Type::f64));
    EXPECT_EQ(checker.agreements(sums.forwards, sums.backwards), 2);
    EXPECT_FALSE(checker.verifies(times(sums.forwards, 0), total, Type::f64));
    if (cancelling && type == Type::f16) return;
    EXPECT_FALSE(checker.verifies(times(sums.forwards, type == Type::f16 ? 1.05 : 1.01), total, Type::f64));
    if (type == Type::f16) return;

    // A group whose terms cancel to nothing is no loss.
    Values lossy = sums.forwards;
    *std::find_if(lossy.begin(), lossy.end(),
                  [&](Number sum) { return std::abs(sum) > scale * (cancelling ? 0.1 : 1.5); }) = 0;
    EXPECT_FALSE(checker.verifies(lossy, total, Type::f64));
    EXPECT_EQ(checker.agreements(lossy, sums.backwards), 0);
    if (cancelling) return;
    // As a kernel that adds each group's sum to one total would.
    EXPECT_TRUE(
        checker.verifies({sum_in(type, sums.forwards.begin(), sums.forwards.end())}, total, Type::f64));
    EXPECT_FALSE(checker.verifies({sum_in(type, lossy.begin(), lossy.end())}, total, Type::f64));
  });
}

Values wave(size_t count, Number scale, Number pace) {
  Values values(count);
  for (size_t k = 0; k < count; ++k) values[k] = scale * std::sin(pace * static_cast<Number>(k * k + 1));
  return values;
}

TEST(Checker, HugeValuesDoNotHideTheOthers) {
  for (const Number marker : {1e4L, 1e9L, 1e30L, static_cast<Number>(INFINITY)}) {
    for (const size_t unmarked_every : {2, 50}) {
      Values right = wave(1000, 1, 1);
      Values shuffled = wave(1000, 1, 2);
      for (size_t k = 0; k < right.size(); ++k) {
        if (k % unmarked_every != 0) right[k] = shuffled[k] = marker;
      }
      EXPECT_FALSE(Checker{Type::f32}.verifies(shuffled, right)) << marker;
    }
    for (const Number factor : {0.0, 1.01, -1.0}) {
      Values right = wave(1000, 1, 1);
      Values wrong = times(right, factor);
      right[0] = wrong[0] = marker;
      EXPECT_FALSE(Checker{Type::f32}.verifies(wrong, right)) << marker << " " << factor;
    }
  }
}

TEST(Checker, WhatALaunchLeavesAloneDoesNotHideWhatItWrites) {
  Values right(1000, 0.375);
  Values wrong = right;
  right[0] = 1e-9;
  wrong[0] = 2e-9;
  EXPECT_EQ(Checker{Type::f32}.agreements(right, wrong), 0);
}

TEST(Checker, RoundingNoiseBesideAOneIsZero) {
  Values right = wave(256, 2e-7, 1);
  Values other = wave(256, 2e-7, 2);
  right[7] = other[7] = 1;
  EXPECT_EQ(Checker{Type::f32}.agreements(right, other), 2);
  EXPECT_EQ((Checker{.type = Type::f32, .atol = 1e-9}.agreements(right, other)), 0);
  Values lazy(256, 0);
  lazy[7] = 1;
  EXPECT_EQ(Checker{Type::f32}.agreements(right, lazy), 0);
}

TEST(Checker, BesideAHugeValueNothingIsTakenForNoiseButTheMessageSaysHow) {
  Values right = wave(256, 1, 1);
  Values other = wave(256, 1, 2);
  right[7] = other[7] = 1e8;
  const Match match =
      Checker{Type::f32}.criterion(256).against_expected(stored(Type::f32, other), stored(Type::f32, right));
  EXPECT_NE(match.difference.value_or("").find("give --atol 4e+00"), std::string::npos);
}

TEST(Checker, ATailIsJudgedAgainstWhatItIsTheTailOf) {
  for (const Number scale : {1e-12L, 1.0L, 100.0L}) {
    Values exact;
    Values cancelled;
    for (int k = -500; k < 500; ++k) {
      exact.push_back(scale * std::erfc(-k / 70.0L) / 2);
      cancelled.push_back(scale * (1 + rounded(Type::f32, std::erf(k / 70.0L))) / 2);
    }
    EXPECT_TRUE(Checker{Type::f32}.verifies(cancelled, exact, Type::f64)) << scale;
  }
  Values growth;
  for (int k = -200; k < 200; ++k) growth.push_back(std::exp(k / 10.0L));
  Values clipped = growth;
  std::fill_n(clipped.begin(), 150, 0);
  EXPECT_FALSE(Checker{Type::f32}.verifies(clipped, growth));
}

TEST(Checker, ASmallStepInPlaceIsJudgedByTheStep) {
  const auto stepped = [](Number step) {
    Values values = wave(256, step, 1);
    for (Number& value : values) value += 0.375;
    return values;
  };
  EXPECT_TRUE(Checker{Type::f32}.verifies(stepped(1e-5), stepped(1e-5), Type::f64));
  EXPECT_FALSE(Checker{Type::f32}.verifies(stepped(-1e-5), stepped(1e-5), Type::f64));
  EXPECT_EQ(Checker{Type::f32}.agreements(stepped(2e-5), stepped(1e-5)), 0);
  // A round trip, which should change nothing, has the usual room.
  EXPECT_TRUE(Checker{Type::f32}.verifies(stepped(3e-6), stepped(0)));
}

TEST(Checker, GivenTolerancesMeanWhatTheySay) {
  EXPECT_TRUE((Checker{.type = Type::f32, .rtol = 1e-3}.verifies({1000.9}, {1000})));
  EXPECT_FALSE((Checker{.type = Type::f32, .rtol = 1e-3}.verifies({1001.1}, {1000})));
  EXPECT_FALSE((Checker{.type = Type::f32, .rtol = 0}.verifies({80000.01}, {80000})));
  EXPECT_TRUE((Checker{.type = Type::f32, .atol = 1e-6}.verifies({0}, {1e-8})));
  EXPECT_FALSE((Checker{.type = Type::f32, .atol = 0}.verifies({1e-6, 1000}, {0, 1000})));
}

TEST(Checker, NanAndInfinityMatchOnlyThemselves) {
  const Checker checker{Type::f32};
  EXPECT_TRUE(checker.verifies({1, NAN, INFINITY}, {1, NAN, INFINITY}));
  for (const auto& [got, expected] :
       {std::pair<Number, Number>{NAN, 1}, {1, NAN}, {1, INFINITY}, {INFINITY, 1}, {-INFINITY, INFINITY}})
    EXPECT_FALSE(checker.verifies({1, got}, {1, expected})) << got << " " << expected;
  EXPECT_FALSE((Checker{Type::f32, true}.verifies({INFINITY, 1}, {5})));
}

TEST(Checker, ADeviceMayFlushSubnormalsOnlyIfItSaysSo) {
  Criterion criterion = Checker{Type::f16}.criterion(4);
  const Numbers expected = stored(Type::f16, {5e-5, 1e-3, 1.1e-3, 1.2e-3});
  const Numbers flushed = stored(Type::f16, {0, 1e-3, 1.1e-3, 1.2e-3});
  EXPECT_TRUE(criterion.against_expected(flushed, expected).difference);
  criterion.flushes_subnormals = true;
  EXPECT_FALSE(criterion.against_expected(flushed, expected).difference);
  EXPECT_THROW(static_cast<void>(criterion.against_expected(stored(Type::f16, Values(4, 0)),
                                                            stored(Type::f16, Values(4, 5e-5)))),
               Unsupported);
}

TEST(Checker, ACoarserFileChecksWhatItCanHold) {
  EXPECT_TRUE(Checker{Type::f64}.verifies({1.0L / 3}, {1.0L / 3}, Type::f32));
  EXPECT_FALSE(Checker{Type::f64}.verifies({1.00001L / 3}, {1.0L / 3}, Type::f32));
  EXPECT_TRUE(Checker{Type::f32}.verifies({1.0L / 3}, {1.0L / 3}, Type::f16));
  EXPECT_TRUE(Checker{Type::i32}.verifies({16777217, 5}, {16777217, 5}, Type::f32));
  EXPECT_FALSE(Checker{Type::i32}.verifies({16777217, 6}, {16777217, 5}, Type::f32));
  EXPECT_FALSE(Checker{Type::i64}.verifies({0x1p62L + 1}, {0x1p62L}));
}

}  // namespace
}  // namespace clsweep
