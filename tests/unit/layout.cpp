#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "cli/text_table.hpp"
#include "model/device_names.hpp"
#include "model/text.hpp"
#include "platform/wrapping.hpp"
#include "samples.hpp"

namespace clsweep {
namespace {

using TextLines = std::vector<std::string>;

TEST(Wrapping, CountsColumnsNotBytes) {
  EXPECT_EQ(display_width("±4 µs"), 5U);
  EXPECT_EQ(display_width("显卡🚀"), 6U);
  EXPECT_EQ(display_width("e\u0301"), 1U);
  EXPECT_EQ(clipped("显卡显卡", 5), "显卡");
}

TEST(Wrapping, BreaksOnlyWhatIsLongerThanALine) {
  EXPECT_EQ(wrapped("see 'my run.json' now", 16, 2), (TextLines{"see", "  'my run.json'", "  now"}));
  EXPECT_EQ(wrapped("in abcdefgh/jklmnop", 16, 2), (TextLines{"in", "abcdefgh/jklmnop"}));
  EXPECT_EQ(wrapped("abcdefghij/lmnopqrs", 16), (TextLines{"abcdefghij/", "lmnopqrs"}));
  EXPECT_EQ(wrapped("it takes 2.32 ms.", 16), (TextLines{"it takes", "2.32 ms."}));
  EXPECT_EQ(ending_in_path("It is in", "my runs/a.json", 20), "It is in\n  my runs/a.json\n");
  EXPECT_EQ(wrap_long_lines("a  =  1\n   ^\n  one two three", 10), "a  =  1\n   ^\n  one two\n    three\n");
}

TEST(Wrapping, KeepsAnOptionWithItsValueAndItsHelpInAColumn) {
  EXPECT_EQ(command_block("clsweep tune a.cl --where 'A < B' --pad", 30),
            "  clsweep tune a.cl \\\n    --where 'A < B' --pad\n");
  EXPECT_EQ(wrapped_help("  --out F  where the result is written", 30),
            "  --out F  where the result is\n           written\n");
}

TEST(Table, LinesUpDecimalPointsAndWhatFollowsThem) {
  TextTable table({"case", ".ratio", ".time"});
  table.add({"a", "338x ±12% faster", "464 µs"});
  table.add({"b", "0.47x ±0.4% slower", "~2.3 s"});
  table.add({"c", "", "none"});
  EXPECT_EQ(table.text(80),
            "case                  ratio      time\n"
            "a     338x    ±12%   faster  464   µs\n"
            "b       0.47x  ±0.4% slower   ~2.3 s\n"
            "c                                none\n");
}

TEST(Table, GroupsItsRowsBeforeItSplits) {
  TextTable table({"device", "work", ".first figure", ".second"}, 2);
  table.may_group_by({0});
  table.add({"A_long_name", "add", "1.5", "20"});
  table.add({"other", "add", "10", ""});
  table.add({"A_long_name", "mul", "2", "3"});
  EXPECT_EQ(split(table.text(80), '\n').size(), 5U);
  EXPECT_EQ(table.text(22),
            "         first\n"
            "  work  figure  second\n"
            "A_long_name\n"
            "  add      1.5      20\n"
            "  mul      2         3\n"
            "other\n"
            "  add     10\n");
  EXPECT_TRUE(table.fits(22));
  EXPECT_FALSE(table.fits(16));
}

TEST(Table, FitsAnyContentAndLosesNoFigure) {
  std::minstd_rand random(1);  // NOLINT(*-msc32-c,*-msc51-cpp): the same every time
  const auto words = [&](size_t most) {
    std::string text;
    for (size_t k = random() % most; k > 0; --k)
      text += std::array{"w", "w", "w", "显", " ", "\xff"}[random() % 6];
    return text;
  };
  for (int round = 0; round < 60; ++round) {
    TextLines headings = {"name", "more", words(60)};
    for (size_t k = 1 + random() % 15; k > 0; --k) headings.push_back("." + words(40));
    TextTable table(headings, 2);
    table.may_group_by({0});
    TextLines figures;
    for (int row = 0; row < 4; ++row) {
      TextLines cells = {words(150), words(150), words(300)};
      while (cells.size() < headings.size())
        cells.push_back(figures.emplace_back(fmt::format("{}.{}x", random() % 1000, 100 + figures.size())));
      table.add(cells);
    }
    const size_t width = 80 + random() % 21;
    const std::string text = table.text(width);
    for (const std::string& figure : figures)
      EXPECT_NE(text.find(figure), std::string::npos) << figure << text;
    EXPECT_EQ(wrap_long_lines(text, width), text);
  }
}

TEST(DeviceNames, AreShortAndDiffer) {
  std::vector<DeviceInfo> devices = samples::machine();
  EXPECT_EQ(device_label(devices, "cl0.0"), "CPU OpenCL");
  EXPECT_EQ(device_label(devices, "cl1.0"), "Example H100");
  devices.push_back(samples::device("cl1.1", Kind::gpu));
  EXPECT_EQ(device_label(devices, "cl1.0"), "Example H100 (cl1.0)");
  devices.back().board_name = "é" + std::string(32, 'x');
  EXPECT_EQ(device_label(devices, "cl1.1"), "é" + std::string(30, 'x') + "…");
}

}  // namespace
}  // namespace clsweep
