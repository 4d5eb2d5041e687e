#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "analysis/summary.hpp"
#include "analysis/tuning.hpp"
#include "cli/summary_text.hpp"
#include "cli/winner_file.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "platform/wrapping.hpp"
#include "samples.hpp"
#include "store/json.hpp"

namespace clsweep {
namespace {

Result& add_trial(Run& run, Params macros, double seconds, bool raced = false, Extent local = {8},
                  std::string device = "cl1.0") {
  Result made = samples::result("mine", std::move(device), {100}, std::move(local), seconds);
  made.spec.group = Group::user;
  made.spec.params = std::move(macros);
  made.spec.name = case_name(made.spec, true);
  made.spec.trial = {.number = run.results.size() + 1, .raced = raced, .seconds = seconds};
  run.devices = samples::machine();
  return run.results.emplace_back(std::move(made));
}

std::map<std::string, Effect> effects_in(const Run& run) {
  const Advice advice = advise({&run, 1});
  std::map<std::string, Effect> effects;
  for (const Effect& effect : advice.fastest.at(0).effects) effects[effect.name] = effect;
  return effects;
}

TEST(Answer, ALuckyDroppedTrialWinsNothing) {
  clsweep::Run run;
  add_trial(run, {{"A", "1"}}, 0.5);
  add_trial(run, {{"A", "2"}}, 1.005, true);
  add_trial(run, {{"A", "3"}}, 1, true).audit = "clean";
  add_trial(run, {{"A", "3"}}, 0.9, false, {});
  add_trial(run, {{"A", "3"}}, 1, false, {16});
  add_trial(run, {{"A", "4"}}, 4, true, {8}, "cl0.0");
  add_trial(run, {{"A", "1"}}, 0.1, false, {8}, "cl0.0");
  const Advice advice = advise({&run, 1});
  const FastestCase& answer = advice.fastest.at(0);
  EXPECT_EQ(answer.name, run.results[2].spec.name);
  EXPECT_EQ(answer.audit, "clean");
  EXPECT_EQ(answer.tied, std::vector{run.results[1].spec.name});
  std::vector<double> times;
  for (const Leader& leader : answer.best) times.push_back(leader.seconds);
  EXPECT_EQ(times, (std::vector<double>{1, 1.005, 0.5, 0.9, 1}));

  ASSERT_EQ(summary_rows(run).size(), 2U);
  EXPECT_EQ(summary_rows(run)[0].fastest, &run.results[2]);
  ASSERT_EQ(advice.comparisons.size(), 1U);
  EXPECT_DOUBLE_EQ(advice.comparisons[0].ratio, 4);
  ASSERT_EQ(advice.local_sizes.size(), 1U);
  EXPECT_EQ(advice.local_sizes[0].driver_slowdown, 1.0);
  EXPECT_TRUE(advice.local_sizes[0].tied.empty() && advice.portable.empty());
}

TEST(Answer, WithoutARaceItIsNotSure) {
  clsweep::Run run;
  add_trial(run, {{"A", "1"}}, 1.001);
  add_trial(run, {{"A", "2"}}, 1);
  const Advice advice = advise({&run, 1});
  EXPECT_EQ(advice.fastest.at(0).best.size(), 2U);
  EXPECT_EQ(advice.headline.at(0),
            "On Example H100, mine at size 100 is fastest with A=2 and local size 8: it takes 1.00 s. There "
            "were too few samples to be sure.");
}

TEST(Effects, AMacroThatOnlyKeepsGoodCompanyDoesNotMatter) {
  clsweep::Run run;
  for (int k = 0; k < 120; ++k) {
    const int tile = k % 3;
    const bool rider = (tile == 2) != (k % 7 == 0);
    const int local = k / 3 % 2;
    const double noise = 1 + 0.04 * std::sin(k * k);
    add_trial(
        run,
        {{"TILE", std::to_string(4 << tile)}, {"TWIN", std::to_string(tile)}, {"RIDER", rider ? "1" : "0"}},
        noise * (1 + local) / (1 << tile), false, {8U << local});
  }
  auto effects = effects_in(run);
  EXPECT_EQ(effects.size(), 3U);
  EXPECT_EQ(effects["RIDER"].verdict, Influence::unclear);
  ASSERT_EQ(effects["TILE,TWIN"].values.size(), 3U);
  EXPECT_EQ(effects["TILE,TWIN"].values[2].value, "16,2");
  EXPECT_NEAR(effects["TILE,TWIN"].values[0].slowdown, 4, 0.1);
  ASSERT_EQ(effects["local size"].verdict, Influence::matters);
  EXPECT_NEAR(effects["local size"].slowest().slowdown, 2, 0.1);
}

TEST(Effects, NothingIsSaidThatTheTrialsCannotShow) {
  clsweep::Run run;
  for (uint64_t k = 0; k < 48; ++k) {
    const uint64_t x = 1 + k % 4;
    const uint64_t y = 1 + k / 4 % 3;
    add_trial(run,
              {{"X", std::to_string(x)},
               {"Y", std::to_string(y)},
               {"WIDE", x > 2 ? "1" : "0"},
               {"WILD", k % 5 < 2 ? "1" : "0"}},
              static_cast<double>(x * y) * (k == 0 ? 8 : 1), false, {x * y});
  }
  auto effects = effects_in(run);
  EXPECT_FALSE(effects.contains("local size"));
  EXPECT_EQ(effects["Y"].verdict, Influence::matters);
  EXPECT_EQ(effects["WIDE"].verdict, Influence::entangled);
  EXPECT_EQ(effects["WILD"].verdict, Influence::unclear);
  run.results.resize(6);
  for (const auto& [name, effect] : effects_in(run)) EXPECT_EQ(effect.verdict, Influence::too_few) << name;
}

TEST(Answer, ManyMacrosAndFailuresFitATerminal) {
  clsweep::Run run;
  std::minstd_rand random(1);  // NOLINT(*-msc32-c,*-msc51-cpp): the same every time
  for (int k = 0; k < 600; ++k) {
    Params macros;
    for (int m = 0; m < 16; ++m) macros[fmt::format("MACRO{}", m)] = std::to_string(64 << random() % 3);
    Result& made = add_trial(run, macros, 1 + k, k < 10);
    if (k >= 10) made.seconds->high *= 2;
    if (k >= 300) made.fail(Cause::not_built, fmt::format("log:{}\nerror: no. {}", std::string(99, '\n'), k));
  }
  run.results[0].audit = "A race.";
  run.info.spaces = {{"cl1.0", {100}, false, 9000, 5000}};
  const Advice advice = advise({&run, 1});
  EXPECT_DOUBLE_EQ(advice.fastest.at(0).best.at(1).gain, 150.5 / 2);
  const std::string text = summary_text(run, advice, {});
  for (const char* words : {"best 10 of 600 tried, out of 5000", "skipped: 300 trials", "error: no. 300",
                            "warning: about the winner: A race."})
    EXPECT_NE(text.find(words), std::string::npos) << words << text;
  EXPECT_EQ(text.find("not known"), std::string::npos);
  const std::vector<std::string> lines = split(text, '\n');
  EXPECT_LT(lines.size(), 80U);
  for (const std::string& line : lines) EXPECT_LE(display_width(line), 100U) << line;
}

TEST(WinnerFile, HoldsWhatALaunchNeedsAndReplacesOnlyItsOwnKind) {
  const ScratchFolder folder;
  const std::vector<std::string> paths = {folder.path() / "best.h", folder.path() / "best.json"};
  clsweep::Run run;
  add_trial(run, {{"TILE", "2"}}, 3, true, {}, "cl0.0");
  Result& winner = add_trial(run, {{"TILE", "4"}}, 1, true);
  winner.spec.global = {25};
  winner.audit = "ends */ here\n/*/";
  const UserKernel user{.build_options = R"(-DS="a\b")"};
  EXPECT_NE(save_winner(paths, user, run, advise({&run, 1})).find("winner on Example H100"),
            std::string::npos);

  const std::string header = read_file(paths[0], MiB);
  EXPECT_EQ(header.substr(header.find("*/")), R"(*/
#define TILE 4

#define CLSWEEP_KERNEL "mine"
#define CLSWEEP_BUILD_OPTIONS "-DTILE=4 -DS=\"a\\b\""
#define CLSWEEP_DIMENSIONS 1
#define CLSWEEP_GLOBAL {32}
#define CLSWEEP_LOCAL {8}
)");
  const Json json = Json::parse(read_file(paths[1], MiB));
  EXPECT_EQ(json["macros"]["TILE"], 4);
  EXPECT_EQ(json["winners"].at(0)["build_options"], R"(-DTILE=2 -DS="a\b")");
  EXPECT_TRUE(json["winners"].at(0)["local"].is_null());

  EXPECT_NE(save_winner(paths, user, {}, {}).find("no winner"), std::string::npos);
  EXPECT_EQ(read_file(paths[0], MiB), header);
  EXPECT_NO_THROW(require_savable(paths));
  EXPECT_THROW(require_savable({folder.path() / "best.txt"}), UsageError);
  EXPECT_THROW(require_savable({folder.path() / "none" / "best.h"}), UsageError);
  std::ofstream(paths[0]) << "#define MINE 1\n";
  EXPECT_THROW(require_savable(paths), UsageError);
}

}  // namespace
}  // namespace clsweep
