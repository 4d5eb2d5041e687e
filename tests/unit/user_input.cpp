#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cmath>

#include "model/errors.hpp"
#include "model/kernel_text.hpp"
#include "platform/files.hpp"
#include "samples.hpp"
#include "user_kernel/expression.hpp"
#include "user_kernel/judging.hpp"
#include "user_kernel/npy.hpp"
#include "user_kernel/vote.hpp"

namespace clsweep {
namespace {

TEST(Expressions, FollowC) {
  const Variables variables = {{"size", 1000}, {"local", 64}, {"TILE", 4}, {"DT", 0.5}};
  for (const auto& [text, value] : std::map<std::string, int64_t>{{"(size + local - 1) / local", 16},
                                                                  {"2+TILE*TILE%5- -1", 4},
                                                                  {"-7/2", -3},
                                                                  {"size*DT", 500},
                                                                  {"1M", 1 << 20},
                                                                  {"1.5k", 1536},
                                                                  {"1024u", 1024},
                                                                  {"0x1FuL", 31},
                                                                  {"0x1e+1", 31},
                                                                  {"1e3", 1000},
                                                                  {"1'000 + 1_000", 2000},
                                                                  {"1<<4+1", 32},
                                                                  {"2^10 - 2**3", 1016},
                                                                  {"3*sizeof(float4)", 48},
                                                                  {"(int)2.9", 2},
                                                                  {"\u22124\u00D72", -8},
                                                                  {"true", 1}}) {
    EXPECT_EQ(evaluate(text, variables), value) << text;
  }
  for (const char* bad : {"", "size/0", "groups", "(1", "1 2", "1.5", "4MiB", "0x", ".", "1e", "1.5<<1",
                          "nan", "9223372036854775807+1"})
    EXPECT_THROW(evaluate(bad, variables), UsageError) << bad;
  EXPECT_THROW(evaluate(std::string(100000, '('), variables), UsageError);
  EXPECT_EQ(evaluate_as(Type::u64, "18446744073709551615", {}), UINT64_MAX);
}

TEST(Expressions, ForAFloatAreWorkedOutInFloats) {
  for (const auto& [text, value] : std::map<std::string, double>{{"1/60", 1.0 / 60},
                                                                 {"1.0/60", 1.0 / 60},
                                                                 {"1/size", 0.001},
                                                                 {"size//3", 333},
                                                                 {"2.0F", 2},
                                                                 {"-.5f", -0.5},
                                                                 {"1.f", 1},
                                                                 {"1e-3f*2", 0.002},
                                                                 {"0x1p-3", 0.125},
                                                                 {"0x1f", 31},
                                                                 {"2.5h", 2.5},
                                                                 {"1e30*10", 1e31},
                                                                 {"2*M_PI", 6.283185307179586}}) {
    EXPECT_DOUBLE_EQ(static_cast<double>(evaluate_as(Type::f32, text, {{"size", 1000}})), value) << text;
  }
  EXPECT_THROW(evaluate_as(Type::f32, "5m", {}), UsageError);
  EXPECT_TRUE(has_octal("2*010"));
  EXPECT_FALSE(has_octal("0.010 + 07 + 0x10 + 100"));
}

std::string npy(const std::string& header, const std::string& data) {
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

std::vector<Number> npy_values(const std::string& contents, const VectorType& format) {
  const ScratchFolder folder;
  replace_file(folder.path() / "x.npy", contents);
  const Numbers numbers = NpyFile(folder.path() / "x.npy").as(format);
  std::vector<Number> values;
  for (uint64_t first = 0; first < numbers.count; ++first) values.push_back(numbers.load(first, 1)[0]);
  EXPECT_EQ(values, numbers.load(0, numbers.count));
  return values;
}

TEST(Npy, BigEndianFortranArraysComeOutInCOrder) {
  const std::string file = npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2L, 3L), }",
                               {0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6});
  EXPECT_EQ(npy_values(file, {Type::i16}), (std::vector<Number>{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(npy_values(file, {Type::f32, 3}), (std::vector<Number>{1, 2, 3, 0, 4, 5, 6, 0}));
  for (size_t length = 0; length < file.size(); ++length)
    EXPECT_THROW(parse_npy_header(file.substr(0, length), length, "x.npy"), UsageError);
  EXPECT_THROW(npy_values(npy("{'descr': '|O', 'fortran_order': False, 'shape': (1,)}", "12345678"), {}),
               UsageError);
}

TEST(Dimensions, AClosingBraceAloneMakesNoFunction) {
  EXPECT_EQ(dimensions_used("void k() get_global_id(1); int k() }", "k"), Extent{});
  EXPECT_EQ(dimensions_used("? void k() }", "k"), Extent{});
}

TEST(Dimensions, AreThoseOfTheKernelAndWhatItCalls) {
  const auto used = [](const std::string& code) {
    return dimensions_used(fmt::format("{}", fmt::join(logical_lines(code), "\n")), "k");
  };
  const std::string other = "kernel void other(global int* o) { o[get_global_id(2)] = 1; }\n";
  EXPECT_EQ(
      used(other + "kernel void k(global int* o) { o[get_global_id (0u)] = 1; /* get_global_id(1) */ }"),
      Extent{0});
  EXPECT_EQ(used("kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(global int* o) {\n"
                 "  // }\n printf(\"}\"); o[get_group_id(1)] = get_local_size(2) + get_local_id(0); }"),
            (Extent{0, 1}));
  EXPECT_EQ(used("int id(int scale, uint d) { return scale * get_global_id(d); }\n"
                 "int row() { return id(2, 1); }\nkernel void k(global int* o) { o[row()] = id(1, 0); }"),
            (Extent{0, 1}));
  EXPECT_EQ(used("enum { X = 0, Y = 1 };\nkernel void k(global int* o) { o[get_global_id(Y)] = 1; }"),
            Extent{1});
  EXPECT_EQ(
      used("enum axis { X, Y };\nkernel void k(global int* o) { o[get_global_id(Y)] = get_local_id(X); }"),
      (Extent{0, 1}));
  EXPECT_EQ(used("kernel void k(global int* o, int n) { if (1) o[0] = get_global_id(0); o[n > 0 ? "
                 "get_global_id(1) : get_global_id(0)] = 1; }"),
            (Extent{0, 1}));
  for (const char* unknowable :
       {"int y = 0 ? get_global_id(1) : 0; o[get_global_id(0)] = y;",
        "if (1 == 1) { n = 0; } else n = get_global_id(1); o[get_global_id(0)] = n;",
        "for (int d = 0; d < 2; ++d) o[get_global_id(d)] = get_global_id(0);",
        "o[get_global_linear_id()] = get_global_id(0);", "o[get_global_id(n)] = get_global_id(0);",
        "asm volatile(\"\"); o[get_global_id(0)] = 1;"}) {
    EXPECT_EQ(used(fmt::format("kernel void k(global int* o, int n) {{ {} }}", unknowable)), Extent{})
        << unknowable;
  }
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

TEST(Consistency, ACaseThatWaitsForItsPeersIsNotOk) {
  clsweep::Run run;
  for (const uint64_t size : {8, 16}) {
    run.results.push_back(samples::result("mine", "cl0.0", {size}, {4}, 1));
    run.results.back().metrics["answer:out"] = 0;
  }
  run.unfinished["mine/f32/plain/cl0.0/size:16/local:8"] = {};
  withhold_unjudged(run);
  EXPECT_TRUE(run.results[0].ok());
  EXPECT_TRUE(run.results[1].pending && !run.results[1].ok());
}

}  // namespace
}  // namespace clsweep
