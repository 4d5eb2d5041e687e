#include <gtest/gtest.h>

#include "backends/cpu/executor.hpp"
#include "measure/memory_test.hpp"
#include "measure/tally.hpp"
#include "measure/verify.hpp"
#include "samples.hpp"

namespace clsweep {
namespace {

TEST(MemoryPlan, TakesMostOfACardAndAQuarterOfTheHost) {
  const MemoryPlan card = plan_memory_test(samples::device("cl0.0", Kind::gpu), 60 * GiB, std::nullopt);
  EXPECT_EQ(card.buffers * card.buffer_bytes, 48 * GiB);
  const MemoryPlan host = plan_memory_test(samples::device("openmp", Kind::openmp), 8 * GiB, std::nullopt);
  EXPECT_EQ(host.buffers * host.buffer_bytes, 2 * GiB);
  EXPECT_EQ(host.buffer_bytes, 256 * MiB);
  DeviceInfo integrated = samples::device("cl0.0", Kind::gpu);
  integrated.unified_memory = true;
  integrated.memory_bytes = 5 * GiB;
  EXPECT_EQ(plan_memory_test(integrated, 60 * GiB, std::nullopt).wanted_bytes, 4 * GiB);
}

TEST(MemoryPlan, LeavesSomeWhateverWasAskedFor) {
  const DeviceInfo host = samples::device("openmp", Kind::openmp);
  for (const uint64_t free : {0 * MiB, 300 * MiB, 600 * MiB, 10 * GiB, 63 * GiB}) {
    const MemoryPlan plan = plan_memory_test(host, free, 1);
    EXPECT_LE(plan.buffers * plan.buffer_bytes, free / 10 * 9);
    EXPECT_EQ(plan.buffers == 0, free < 512 * MiB);
  }
}

// The fault layer cannot reach the hosts' loops.
class OnAHost : public testing::Test {
 protected:
  BadWords launch(const TalliedJob& tallied) {
    return tally.launch(tallied, *workspace->prepare(tallied.job));
  }
  void write(const reference::Pattern& pattern) {
    const Job job = pattern_writer(device, memory, pattern);
    workspace->prepare(job)->launch(1);
  }
  void spoil(uint32_t index, uint32_t bits) {
    const auto body = [=](std::span<void* const> arrays, uint64_t /*begin*/, uint64_t /*end*/) {
      static_cast<uint32_t*>(arrays[0])[index] ^= bits;
    };
    const Job job{.arguments = {memory}, .steps = {HostLoop{.body = body, .items = 1}}};
    workspace->prepare(job)->launch(1);
  }

  const DeviceInfo device = samples::device("serial", Kind::serial);
  const Array memory{.name = "memory", .access = Access::read_write, .type = Type::u32, .length = MiB / 4};
  std::unique_ptr<Workspace> workspace = make_host_executor(device)->new_workspace();
  TallyKeeper tally;
};

TEST_F(OnAHost, EachPatternNamesItsBadWord) {
  using Kind = reference::Pattern::Kind;
  for (const Kind kind : {Kind::own_address, Kind::walking_bits, Kind::random}) {
    const reference::Pattern pattern{kind, 1U << 30, 5, UINT32_MAX};
    write(pattern);
    EXPECT_EQ(launch(pattern_reader(device, memory, pattern)).count, 0U);
    spoil(MiB / 4 - 1, 0x8001);
    const BadWords bad = launch(pattern_reader(device, memory, pattern));
    ASSERT_EQ(bad.count, 1U);
    EXPECT_EQ(bad.examples.at(0).offset, MiB - 4);
    EXPECT_EQ(bad.examples[0].expected ^ bad.examples[0].found, 0x8001U);
  }
}

TEST_F(OnAHost, AnOutputThatWasNotWrittenAgainIsAllWrong) {
  write({});
  const Job reader{.arguments = {memory}, .steps = {HostLoop{}}};
  const TalliedJob comparer =
      output_comparer(device, 1, memory, read_elements(memory, *workspace->prepare(reader)));
  EXPECT_EQ(launch(comparer).count, 0U);
  EXPECT_EQ(launch(comparer).count, memory.length);
}

}  // namespace
}  // namespace clsweep
