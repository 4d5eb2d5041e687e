#include <gtest/gtest.h>

#include <cmath>

#include "model/errors.hpp"
#include "samples.hpp"
#include "user_kernel/expression.hpp"
#include "user_kernel/judging.hpp"
#include "user_kernel/npy.hpp"

namespace clsweep {
namespace {

TEST(Expressions, FollowC) {
  const Variables variables = {{"size", 1000}, {"local", 64}, {"TILE", 4}};
  EXPECT_EQ(evaluate("(size + local - 1) / local", variables), 16);
  EXPECT_EQ(evaluate("2+TILE*TILE%5- -1", variables), 4);
  for (const char* bad : {"", "size/0", "groups", "(1", "1 2", "2**3", "9223372036854775807+1"}) {
    EXPECT_THROW(evaluate(bad, variables), UsageError) << bad;
  }
  EXPECT_THROW(evaluate(std::string(100000, '('), variables), UsageError);
}

std::string npy(const std::string& header, const std::string& data) {
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

TEST(Npy, BigEndianFortranArraysComeOutInCOrder) {
  const std::string file =
      npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }", {0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6});
  const NpyArray array = parse_npy(file, "x.npy");
  EXPECT_EQ(array.shape, (Extent{2, 3}));
  for (uint64_t k = 0; k < 6; ++k)
    EXPECT_EQ(load_number(array.numbers.format.scalar, array.numbers.bytes, k), k + 1);
  for (size_t length = 0; length < file.size(); ++length)
    EXPECT_THROW(parse_npy(file.substr(0, length), "x.npy"), UsageError);
  EXPECT_THROW(parse_npy(npy("{'descr': '|O', 'fortran_order': False, 'shape': (1,)}", "12345678"), "x.npy"),
               UsageError);
}

TEST(Tolerances, DoNotLetNanOrInfinityThrough) {
  const Tolerance tolerance{1e-3, 0};
  EXPECT_TRUE(tolerance.admits(1000.9, 1000));
  EXPECT_FALSE(tolerance.admits(1001.1, 1000));
  EXPECT_FALSE(tolerance.admits(NAN, 1));
  EXPECT_FALSE(tolerance.admits(1, INFINITY));
}

std::string verdicts(const std::vector<double>& answers) {
  std::vector<Result> results;
  for (const double answer : answers) {
    results.push_back(samples::result("mine", "cl0.0", {8}, {}, 1));
    results.back().metrics["answer:out"] = answer;
  }
  settle_disagreements(results);
  std::string text;
  for (const Result& result : results) text += result.ok() ? '+' : '-';
  return text;
}

TEST(Consistency, TheCommonestAnswerStandsAndADrawFailsAll) {
  EXPECT_EQ(verdicts({0, 1, 1, 2}), "-++-");
  EXPECT_EQ(verdicts({0, 1}), "--");
  EXPECT_EQ(verdicts({-1, -1, 0}), "--+");
}

}  // namespace
}  // namespace clsweep
