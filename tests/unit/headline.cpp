#include <gtest/gtest.h>

#include "analysis/advice.hpp"
#include "samples.hpp"

namespace clsweep {
namespace {

struct MadeUpTime {
  const char* device;
  uint64_t size;
  double seconds;
  double spread = 0.002;
};

std::vector<std::string> headline_for(const std::vector<MadeUpTime>& timings) {
  Run run{.devices = samples::machine()};
  run.devices.erase(run.devices.begin());
  for (const auto& [device, size, seconds, spread] : timings)
    run.results.push_back(samples::result("fill", device, {size}, {}, seconds, spread));
  return advise({&run, 1}).headline;
}

TEST(Headline, SaysWhoLeadsAtWhichSizes) {
  const auto headline = headline_for({{"cl1.0", KiB, 8},
                                      {"openmp", KiB, 4},
                                      {"serial", KiB, 1},
                                      {"cl1.0", 4 * KiB, 8},
                                      {"openmp", 4 * KiB, 4},
                                      {"serial", 4 * KiB, 4},
                                      {"cl1.0", MiB, 1},
                                      {"openmp", MiB, 2},
                                      {"serial", MiB, 4},
                                      {"cl1.0", GiB, 1},
                                      {"openmp", GiB, 5},
                                      {"serial", GiB, 20}});
  EXPECT_EQ(headline,
            (std::vector<std::string>{"Example H100 is the fastest for fill i32 from 1M to 1G elements: at "
                                      "1G it is 5.00x as fast as OpenMP and 20.0x as fast as serial.",
                                      "For smaller sizes of fill i32, serial is fastest at 1K elements and "
                                      "none is clearly ahead at 4K."}));
}

TEST(Headline, ATieIsNotAnOpenQuestionNorEitherAWin) {
  const auto with_spread = [](double spread) {
    return headline_for({{"cl1.0", MiB, 1, spread}, {"openmp", MiB, 1}, {"serial", MiB, 4}}).at(0);
  };
  EXPECT_EQ(with_spread(0.002),
            "For fill i32 at 1M elements (the only size compared), Example H100 and OpenMP are about equally "
            "fast; they are 4.00x as fast as serial.");
  EXPECT_NE(with_spread(0.1).find("could not tell which of Example H100 and OpenMP is faster"),
            std::string::npos);
}

TEST(Headline, ASizeThatTheGpuDidNotRunComesLast) {
  const auto headline = headline_for(
      {{"cl1.0", MiB, 1}, {"openmp", MiB, 2}, {"serial", MiB, 4}, {"openmp", GiB, 2}, {"serial", GiB, 4}});
  ASSERT_EQ(headline.size(), 2U);
  EXPECT_TRUE(headline[1].ends_with("Example H100 has no result there to compare.")) << headline[1];
  EXPECT_TRUE(headline[0].starts_with("Example H100 is the fastest for fill i32 at 1M elements"))
      << headline[0];
  EXPECT_TRUE(headline_for({{"openmp", GiB, 2}, {"serial", GiB, 4}})
                  .at(0)
                  .starts_with("OpenMP is the fastest, of those that ran it,"));
}

TEST(Headline, AHostThatStopsEarlyDoesNotHideTheLargeSizes) {
  const auto headline = headline_for(
      {{"cl1.0", KiB, 8}, {"openmp", KiB, 4}, {"serial", KiB, 1}, {"cl1.0", GiB, 1}, {"openmp", GiB, 5}});
  EXPECT_EQ(
      headline.at(0),
      "Example H100 is the fastest, of those that ran it, for fill i32 at 1G elements: it is 5.00x as fast "
      "as OpenMP. serial has no result there to compare.");
}

TEST(Headline, AWideIntervalStandsInPlaceOfItsRatio) {
  const std::string said = headline_for({{"cl1.0", MiB, 1, 0.5}, {"openmp", MiB, 100}}).at(0);
  EXPECT_EQ(said.find("100x"), std::string::npos) << said;
  EXPECT_NE(said.find("x to "), std::string::npos) << said;
}

}  // namespace
}  // namespace clsweep
