#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "model/errors.hpp"
#include "model/sizes.hpp"

namespace clsweep {
namespace {

std::vector<Extent> elements(std::string_view list, Type type = Type::i32) {
  std::vector<Extent> extents;
  for (const Size& size : parse_sizes(list)) extents.push_back(size.elements(type));
  return extents;
}

TEST(Sizes, ReadsEveryDocumentedSpelling) {
  EXPECT_EQ(elements("256, 1M ,2^20,1E6,1.5k,16X8"),
            (std::vector<Extent>{{256}, {1048576}, {1048576}, {1000000}, {1536}, {16, 8}}));
  EXPECT_EQ(elements("64MiB,8mb", Type::f64), (std::vector<Extent>{{8388608}, {1000000}}));
  EXPECT_EQ(elements("2^10..5000"), (std::vector<Extent>{{1024}, {2048}, {4096}}));
  EXPECT_EQ(elements("4x2..8x8"), (std::vector<Extent>{{4, 2}, {8, 4}}));
}

TEST(Sizes, RefusesNonsenseByName) {
  for (const char* bad : {"0", "-1", "2^70", "1e99", "abc", "nan", "1.5", "4x0", "1x1x1x1", "8..4",
                          "1K..1MiB", "2^40x2^40", "4MiBx4", "1..", "0x10", "2^2^2"}) {
    try {
      parse_sizes(fmt::format("16,{}", bad));
      ADD_FAILURE() << bad;
    } catch (const UsageError& error) {
      EXPECT_NE(std::string(error.what()).find(fmt::format("'{}'", bad)), std::string::npos) << error.what();
    }
  }
  EXPECT_THROW(elements("2B"), UsageError);
}

TEST(Sizes, WhatIsPrintedReadsBack) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    Extent extent(1 + random() % 3);
    for (uint64_t& side : extent) side = (1 + random() % 1000) << (random() % (extent.size() == 1 ? 34 : 5));
    EXPECT_EQ(elements(extent_text(extent)).at(0), extent);
    EXPECT_EQ(elements(short_extent_text(extent)).at(0), extent);
  }
}

TEST(Sizes, RandomTextIsInRangeOrRefused) {
  constexpr std::string_view alphabet = "0123456789 ,.^xeKMGiB-+";
  std::mt19937 random(2);
  int accepted = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string text(1 + random() % 7, ' ');
    for (char& c : text) c = alphabet[random() % alphabet.size()];
    try {
      for (const Extent& extent : elements(text)) {
        ASSERT_TRUE(count_of(extent) >= 1 && count_of(extent) <= max_elements) << text;
      }
      ++accepted;
    } catch (const UsageError&) {
      continue;
    }
  }
  EXPECT_GT(accepted, 1000);
}

TEST(Sizes, LocalSizesAndOffsets) {
  const LocalSizes locals = parse_local_sizes("AUTO, 4x4,32..64");
  EXPECT_TRUE(locals.automatic);
  EXPECT_FALSE(locals.all);
  EXPECT_EQ(locals.shapes, (std::vector<Extent>{{4, 4}, {32}, {64}}));
  EXPECT_THROW(parse_local_sizes("0"), UsageError);
  EXPECT_EQ(parse_offset("4x0"), (Extent{4, 0}));
}

TEST(Extents, ACountBecomesAsSquareAsItCan) {
  EXPECT_EQ(reshaped({256}, 2), (Extent{16, 16}));
  EXPECT_EQ(reshaped({512}, 2), (Extent{32, 16}));
  EXPECT_EQ(reshaped({255}, 2), (Extent{17, 15}));
  EXPECT_EQ(reshaped({257}, 2), (Extent{257, 1}));
  EXPECT_EQ(reshaped({64}, 3), (Extent{4, 4, 4}));
  EXPECT_EQ(reshaped({16, 4}, 1), (Extent{64}));
  EXPECT_EQ(padded({10, 10}, {4, 5}), (Extent{12, 10}));
}

}  // namespace
}  // namespace clsweep
