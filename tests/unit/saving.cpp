#include <gtest/gtest.h>

#include "model/errors.hpp"
#include "samples.hpp"
#include "store/journal.hpp"
#include "store/result_file.hpp"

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
