#include <gtest/gtest.h>

#include "model/errors.hpp"
#include "samples.hpp"
#include "search/candidates.hpp"
#include "store/journal.hpp"
#include "store/migration.hpp"
#include "store/result_file.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

Run sample_run() {
  Run run{.info = {.version = "1.0.0"}, .devices = {samples::device("cl0.0", Kind::gpu)}};
  run.devices[0].name = "\"Quoted\"\n\xFF";
  for (const uint64_t size : {1, 2, 3})
    run.results.push_back(samples::result("fill", "cl0.0", {size}, {}, 1e-6 / 3));
  run.results[1].spec.params = {{"TILE", "16"}, {"EPS", "1.10"}, {"cold", "true"}};
  run.results[2].fail(Cause::wrong_output, "It differs.");
  return run;
}

TEST(ResultFile, ReadsBackToTheSameBytes) {
  const ScratchFolder folder;
  const std::string text = result_file_text(sample_run(), {}, {});
  EXPECT_NE(text.find(R"("params":{"EPS":"1.10","TILE":16,"cold":true})"), std::string::npos);
  replace_file(folder.path() / "run.json", text);
  EXPECT_EQ(result_file_text(read_result_file(folder.path() / "run.json"), {}, {}), text);
}

TEST(Journal, KeepsTheBlocksOfCasesWithoutAResultUnlessTheirWorkChanged) {
  const ScratchFolder folder;
  const auto out = folder.path() / "run.json";
  const auto run = sample_run();
  const auto round = [](const char* work, uint64_t number) {
    return Unfinished{work,
                      Choice{.form = {.tuned = true, .values = {{"WIDTH", 4}}}},
                      {{number, 0, true, {Timing::of_batch(2, 1)}}}};
  };
  Journal journal(out);
  journal.begin({.info = run.info, .devices = run.devices, .unfinished = {{"kept", round("a", 1)}}});
  journal.append(UnfinishedCases{
      {"kept", round("a", 2)}, {"changed", round("a", 2)}, {run.results[0].spec.name, round("a", 2)}});
  journal.append(UnfinishedCases{{"changed", round("b", 3)}});
  journal.append(run.results[0]);

  // By way of a result file, as when a new run finds the journal.
  replace_file(out, result_file_text(*recover_journal(out), {}, {}));
  const UnfinishedCases found = read_result_file(out).unfinished;
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found.at("kept").blocks.size(), 2U);
  EXPECT_TRUE(found.at("kept").blocks[1].disturbed);
  EXPECT_EQ(found.at("kept").choice->form.count("WIDTH"), 4U);
  ASSERT_EQ(found.at("changed").blocks.size(), 1U);
  EXPECT_EQ(found.at("changed").blocks[0].round, 3U);
}

TEST(Journal, PassesOverLinesThatAreWholeButMakeNoSense) {
  const ScratchFolder folder;
  const auto out = folder.path() / "run.json";
  const auto run = sample_run();
  Journal journal(out);
  journal.begin({.info = run.info, .devices = run.devices});
  journal.append(UnfinishedCases{{"no samples", {.blocks = {Block{}}}}});
  journal.append(UnfinishedCases{{"no launches", {.blocks = {{.samples = {Timing{}}}}}}});
  Result damaged = samples::in_blocks(run.results[0], {1, 2});
  damaged.blocks->wall_seconds.clear();
  journal.append(damaged);
  journal.append(Result{.spec = run.results[0].spec});
  Result homeless = run.results[0];
  homeless.spec.device = "cl9.9";
  journal.append(homeless);
  journal.append(run.results[1]);
  journal.append(OtherLoad{2, 1});
  const auto found = recover_journal(out);
  EXPECT_TRUE(found->unfinished.empty());
  EXPECT_EQ(found->results.size(), 1U);
  EXPECT_EQ(found->info.busy.seconds, 2);

  replace_file(out, result_file_text({.devices = run.devices, .results = {damaged}}, {}, {}));
  EXPECT_THROW(read_result_file(out), UsageError);
}

TEST(Migration, SaysOfEachFirstWorkloadWhatItsDeclarationSays) {
  const ScratchFolder folder;
  for (const Workload& workload : built_in_workloads()) {
    if (first_workloads_json.find('"' + workload.name + '"') == std::string_view::npos) continue;
    for (const Params& params : combinations(workload.axes)) {
      Result stored = samples::result(workload.name, "cl0.0", {1}, {}, 1);
      stored.spec.params = params;
      std::string text = result_file_text({.devices = sample_run().devices, .results = {stored}}, {}, {});
      for (const std::string added : {R"("role":null,)", R"("twin":null,)", R"("group":"basic",)"})
        text.erase(text.find(added), added.size());
      replace_file(folder.path() / "old.json", text);
      const Case read = read_result_file(folder.path() / "old.json").results.at(0).spec;
      EXPECT_EQ(read.group, workload.group) << workload.name;
      EXPECT_EQ(read.role, includes(params, workload.role_params) ? workload.role : std::nullopt)
          << workload.name;
      EXPECT_EQ(read.twin, workload.twin) << workload.name;
    }
  }
}

TEST(Journal, CutAtAnyByteKeepsExactlyTheWholeLinesAndCanGoOn) {
  const ScratchFolder folder;
  const auto out = folder.path() / "run.json";
  const auto run = sample_run();
  {
    Journal journal(out);
    journal.begin({.info = run.info, .devices = run.devices});
    for (const Result& result : run.results) journal.append(result);
    EXPECT_THROW(Journal{out}, UsageError);
  }
  const std::string text = read_file(out.string() + ".journal", MiB);
  const std::string fresh_start = text.substr(0, text.find('\n', 1) + 1);
  for (size_t length = 0; length <= text.size(); ++length) {
    const std::string cut = text.substr(0, length);
    const auto lines = std::count(cut.begin(), cut.end(), '\n');
    const auto recovered = parse_journal(cut);
    ASSERT_EQ(recovered ? static_cast<ptrdiff_t>(recovered->results.size()) : -1,
              std::max<ptrdiff_t>(lines - 2, -1))
        << length;
    if (length % 50 == 0) {
      EXPECT_TRUE(parse_journal(cut + fresh_start).value_or(run).results.empty()) << length;
    }
  }
}

}  // namespace
}  // namespace clsweep
