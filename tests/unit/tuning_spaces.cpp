// Conditions, the spaces that they make, and the decisions of a search that need no device.
#include <gtest/gtest.h>

#include "model/kernel_text.hpp"
#include "model/type_origins.hpp"
#include "search/elimination.hpp"
#include "user_kernel/geometry.hpp"
#include "user_kernel/oclgrind_log.hpp"
#include "user_kernel/vote.hpp"

namespace clsweep {
namespace {

TEST(Conditions, ReadAsInCAndInPython) {
  const Variables variables = {{"A", 4}, {"B", 0}};
  for (const auto& [text, value] : std::map<std::string, int64_t>{{"A > 1 && !B || 0", 1},
                                                                  {"not A == 5 and not B", 1},
                                                                  {"!A == 5", 0},
                                                                  {"1 <= A <= 3", 0},
                                                                  {"B == 0 or A / B > 1", 1},
                                                                  {"B ? A / B : 7", 7},
                                                                  {"A / B if B else 7", 7},
                                                                  {"A in [1, 4] and B not in (1, 2)", 1},
                                                                  {"min(A, 9, 3) + max(A, B)", 7},
                                                                  {"ceil(9 / A) + floor(9 / A) + 9 / A", 7},
                                                                  {"A & (A - 1) == 0", 1},
                                                                  {"A\t\u2265 4", 1}}) {
    EXPECT_EQ(evaluate(text, variables), value) << text;
  }
  std::string nested = "A";
  for (int level = 0; level < 40; ++level) nested.insert(0, "(0<").append("<9)");
  for (const std::string bad : {"A = 4", "min(A)", "A ? 1", "A and", "__import__('os')", nested.c_str()})
    EXPECT_THROW(evaluate(bad, variables), UsageError) << bad;
}

TEST(Spaces, HoldJustThePointsThatMeetTheConditions) {
  const UserKernel user{
      .macros = {{"FREE", {"0", "1"}}, {"N", {"0", "2", "3", "4"}}, {"T", {"float", "local"}}}};
  const std::vector<Extent> locals = {{4}, {8}, {64}};
  std::vector<Axis> axes = user.macros;
  axes.push_back({"local size", {"4", "8", "64"}});
  const Terms names = names_over(user, user.macros, {.max_work_group_size = 32}, {12}, locals);
  const Space space(axes, {parse_condition("local % N == 0 and local <= max_local", names),
                           parse_condition("T == float or (T == 'local' and groups == 2)", names)});
  std::set<Point> expected;
  for (const uint32_t free : {0, 1}) {
    for (const uint32_t n : {1, 3}) expected.insert({{free, n, 0, 0}, {free, n, 0, 1}, {free, n, 1, 1}});
  }
  std::set<Point> found;
  for (uint64_t number = 0; number < space.size(); ++number) {
    found.insert(space.at(number));
    EXPECT_EQ(space.find(space.at(number)), number);
  }
  EXPECT_EQ(found, expected);
  EXPECT_EQ(space.combinations(), 48);
  EXPECT_FALSE(space.find({0, 2, 0, 0}));
  EXPECT_THROW(Space(axes, {parse_condition("T * 2 > 1", names)}), UsageError);
}

TEST(TypeOrigins, KeepEveryMacroThatCanChangeAType) {
  const auto behind = [](const std::string& source) {
    return options_behind("vec", logical_lines(source), "-O -DA=1 -DB=2 -DC=3 -DT=real");
  };
  EXPECT_EQ(
      behind(
          "#if A\ntypedef int vec;\n#elif B\ntypedef float vec;\n#endif\n#if C\ntypedef int other;\n#endif"),
      "-O -DA=1 -DB=2");
  EXPECT_EQ(behind("#if C\n#define real float\n#endif\ntypedef T vec;"), "-O -DC=3 -DT=real");
  EXPECT_EQ(behind("enum { N = B };\ntypedef struct {\n#if A\nint x[N];\n#endif\n} vec;"), "-O -DA=1 -DB=2");
  EXPECT_EQ(behind("#if C\ntypedef int4 my1;\n#endif\n#define JOIN(a, b) a##b\ntypedef JOIN(my, A) vec;"),
            "-O -DA=1 -DC=3");
  EXPECT_EQ(behind("#define DECLARE(x) typedef x vec;\nDECLARE(T)"), "-O -DA=1 -DB=2 -DC=3 -DT=real");
}

Result trial_with(double answer, bool by_chance) {
  return {.spec = {.size = {64}, .trial = Trial{.by_chance = by_chance}},
          .metrics = {{"answer:out", answer}}};
}

TEST(Votes, AreCastOnlyByRandomTrials) {
  std::vector<Result> results = {trial_with(1, true), trial_with(0, true), trial_with(0, true)};
  results.resize(20, trial_with(1, false));
  Vote vote;
  for (const Result& result : results) vote.add(result);
  EXPECT_TRUE(vote.is_against(results.back()));
  EXPECT_FALSE(vote.is_against(results[1]));
  EXPECT_TRUE(vote.is_open({64}));
  for (int more = 0; more < 2; ++more) vote.add(trial_with(0, true));
  EXPECT_TRUE(vote.is_settled({64}));
  settle_disagreements(results);
  EXPECT_EQ(std::count_if(results.begin(), results.end(), std::mem_fn(&Result::ok)), 2);
}

TEST(Screening, TakesFewerLaunchesTheFurtherATrialIsBehind) {
  const auto launches = [](double seconds, std::optional<double> lead) {
    std::vector<double> times = {seconds};
    while (!is_screened(times, seconds * static_cast<double>(times.size()), lead)) times.push_back(seconds);
    return times.size();
  };
  EXPECT_EQ(launches(0.05, 0.01), 1);
  EXPECT_EQ(launches(0.025, 0.01), 2);
  EXPECT_EQ(launches(0.015, 0.01), 3);
  EXPECT_EQ(launches(0.011, 0.01), 7);
  EXPECT_EQ(launches(0.001, 0.0001), 3);
  EXPECT_EQ(launches(1, std::nullopt), 3);
}

TEST(OclgrindLogs, NeverPassForCleanIfTheyHoldAnything) {
  const OclgrindLog fatal = read_oclgrind_log(
      "\nOCLGRIND FATAL ERROR (x.cpp:1)\nUnsupported instruction: foo\n\tKernel: k\n", "k.cl");
  EXPECT_EQ(fatal.fatal, "Unsupported instruction: foo");
  const OclgrindLog odd = read_oclgrind_log(
      "Work-group divergence detected (barrier)\n\tAt line 7 (column 2) of /a/b/my.h:\n\t  x\n", "k.cl");
  EXPECT_EQ(odd.remark, "Oclgrind says \"Work-group divergence detected (barrier)\" at line 7 of my.h.");
  EXPECT_FALSE(odd.out_of_bounds);
}

}  // namespace
}  // namespace clsweep
