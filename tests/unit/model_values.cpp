#include <gtest/gtest.h>

#include "model/contents.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "samples.hpp"

namespace clsweep {
namespace {

TEST(Text, AnyBytesBecomePrintable) {
  EXPECT_EQ(printable(" Radeon\xFF\x1B[2J é\n"), "Radeon\uFFFD [2J é");
  EXPECT_EQ(printable("\xED\xA0\x80!\xE2\x82"), "\uFFFD!\uFFFD");  // a surrogate, and a character cut short
  EXPECT_EQ(printable("a\nb", true), "a\nb");
}

TEST(Text, PathsLoseTheirFolders) {
  EXPECT_EQ(without_paths("error: /home/ada/.cache/k.cl:3: a / b // c -I/home/ada/inc"),
            "error: k.cl:3: a / b // c -Iinc");
  EXPECT_EQ(without_paths(R"(C:\Users\Ada King\k.cl:3: in -ID:/ada/h.h -DA=1/2, a?b:c/d "\n")"),
            R"(k.cl:3: in -Ih.h -DA=1/2, a?b:c/d "\n")");
}

TEST(Text, WordsSurviveAShell) {
  EXPECT_EQ(shell_quote("2^10..1M"), "2^10..1M");
  EXPECT_EQ(shell_quote("it's $HOME"), "'it'\\''s $HOME'");
}

TEST(Text, SignificantDigits) {
  EXPECT_EQ(significant(66403.2, 3), "66400");
  EXPECT_EQ(significant(0.09996, 2), "0.10");
}

TEST(Results, AFailureHasNoRate) {
  Result result = samples::result("multiply", "cl0.0", {1000}, {64}, 1e-6);
  EXPECT_DOUBLE_EQ(result.gb_per_s().value_or(0), 12);
  EXPECT_FALSE(result.gops());
  result.fail(Cause::wrong_output, "It differs.");
  EXPECT_FALSE(result.gb_per_s() || result.seconds || result.wall_seconds || result.check);
}

TEST(Results, ExitStatus) {
  const Result ok = samples::result("fill", "serial", {1}, {}, 1);
  const Result skipped = failed({}, Cause::unsupported, "No.");
  EXPECT_EQ((clsweep::Run{.results = {ok, skipped}}.exit_status()), 0);
  EXPECT_EQ(clsweep::Run{.results = {skipped}}.exit_status(), 1);
  EXPECT_EQ((clsweep::Run{.results = {ok, failed({}, Cause::timeout, "No.")}}.exit_status()), 1);
  EXPECT_EQ((clsweep::Run{.info = {.problems = {"Hung."}}, .results = {ok}}.exit_status()), 1);
}

TEST(Results, OnlyFourTimesTheCacheIsMemory) {
  EXPECT_EQ(regime_of(30e-6, 20e-6, GiB, MiB), Regime::launch);
  EXPECT_EQ(regime_of(1e-3, 20e-6, 4 * MiB - 1, MiB), Regime::cache);
  EXPECT_EQ(regime_of(1e-3, 20e-6, 4 * MiB, MiB), Regime::memory);
}

TEST(Devices, AreChosenByKindIdOrName) {
  const auto ids = [](const std::vector<std::string>& items) {
    std::string text;
    for (const DeviceInfo& device : select_devices(samples::machine(), items)) text += device.id + " ";
    return text;
  };
  EXPECT_EQ(ids({}), "cl1.0 cl0.0 openmp serial ");
  EXPECT_EQ(ids({"cpu"}), "cl0.0 ");
  EXPECT_EQ(ids({"serial", "h100"}), "cl1.0 serial ");
  EXPECT_EQ(ids({"accelerator", "cl0.0"}), "cl0.0 ");
  EXPECT_THROW(ids({"accelerator"}), UsageError);
  EXPECT_THROW(ids({"serial", "radeon"}), UsageError);
}

TEST(Jobs, ThatDoNotFitAreRefusedBeforeAllocating) {
  const DeviceInfo gpu = samples::device("cl0.0", Kind::gpu);
  const auto job = [](uint64_t length) { return Job{.arguments = {Array{.name = "a", .length = length}}}; };
  EXPECT_NO_THROW(require_fit(job(4 * GiB), gpu, MiB));
  EXPECT_THROW(require_fit(job(4 * GiB + 1), gpu, MiB), TooLarge);
  EXPECT_THROW(require_fit(job(MiB), samples::device("serial", Kind::serial), MiB), TooLarge);
  EXPECT_THROW(require_fit({.steps = {Kernel{.local = {1, 1, 128}}}}, gpu, GiB), Unsupported);
}

TEST(Contents, AreTheSameInAnyPieces) {
  const Array array{.type = Type::u8,
                    .length = 13,
                    .front_guard_bytes = 16,
                    .back_guard_bytes = 11,
                    .initial = [](void* out, uint64_t first, uint64_t count) {
                      for (uint64_t k = 0; k < count; ++k)
                        static_cast<uint8_t*>(out)[k] = static_cast<uint8_t>(first + k);
                    }};
  std::vector<std::byte> bytes(array.total_bytes());
  for (size_t at = 0; at < bytes.size(); at += 8) write_initial(array, at, std::span(bytes).subspan(at, 8));
  EXPECT_TRUE(is_poison(std::span(bytes).first(16), 0));
  for (int k = 0; k < 13; ++k) EXPECT_EQ(static_cast<int>(bytes[16 + k]), k);
  EXPECT_TRUE(is_poison(std::span(bytes).subspan(29), 29));
}

}  // namespace
}  // namespace clsweep
