#include <gtest/gtest.h>

#include <set>

#include "reference/chase.hpp"
#include "reference/half.hpp"
#include "reference/reread.hpp"
#include "samples.hpp"
#include "workloads/common/matrix_units.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

TEST(Chase, VisitsEveryLineBeforeAnyAgain) {
  for (const uint32_t lines : {1U, 2U, 62U, 64U, 384U, 100003U}) {
    const reference::Chain chain(lines, 16, lines);
    std::set<uint32_t> seen;
    uint32_t at = 0;
    for (uint32_t k = 0; k < lines; ++k) seen.insert(at = chain.word(at));
    EXPECT_EQ(seen.size(), lines);
    EXPECT_EQ(*seen.rbegin(), 16 * (lines - 1));
    EXPECT_EQ(at, 0U);
  }
}

// A prefetcher watches each load instruction, and in an unrolled loop that makes only every so many loads.
TEST(Chase, HasNoStrideForAPrefetcher) {
  for (const uint32_t lines : {1024U, 1536U, 2048U, 4096U, 65536U}) {
    const reference::Chain chain(lines, 16, 1);
    std::vector<uint32_t> places = {0};
    while (places.size() < 1024) places.push_back(chain.next(places.back()));
    for (const size_t unrolled : {1, 8, 32}) {
      const auto stride = [&](size_t at) { return places[at] - places[at - unrolled]; };
      size_t repeated = 0;
      for (size_t at = 2 * unrolled; at < places.size(); ++at)
        repeated += stride(at) == stride(at - unrolled) ? 1 : 0;
      EXPECT_LT(repeated, 30U) << lines << " lines, unrolled " << unrolled;
    }
  }
}

TEST(Chase, ShowsItsStepsInAShortCycle) {
  const reference::Chain chain(1, 16, 1);
  const auto next = [&](uint32_t at) { return chain.next(at); };
  EXPECT_NE(reference::walk(0, 1024, next).sum, reference::walk(0, 512, next).sum);
}

TEST(Reread, SumsFollowFromTheEnds) {
  const reference::Ring ring{{3, 0}, 48};
  uint32_t sum = 0;
  for (uint64_t i = 32; i < 32 + 1000; ++i) sum += ring.word(i % ring.words);
  EXPECT_EQ(ring.sum(32, 32 + 1000), sum);
}

DeviceInfo nvidia(uint64_t capability) {
  DeviceInfo device = samples::device("cl0.0", Kind::gpu);
  device.compute_capability = capability;
  return device;
}

constexpr std::array matrix_types = {Type::f16, Type::bf16, Type::tf32, Type::f64, Type::i8, Type::fp8};

std::string instructions_text(uint64_t capability) {
  std::string text;
  for (const Type type : matrix_types) {
    const auto found = matrix_instructions(nvidia(capability), type);
    text += (found.empty() ? "-" : found.front().name()) + " ";
  }
  return text;
}

TEST(Matrix, EachGenerationGetsWhatItHas) {
  EXPECT_EQ(instructions_text(0), "- - - - - - ");
  EXPECT_EQ(instructions_text(61), "- - - - - - ");
  EXPECT_EQ(instructions_text(70), "mma.sync.m8n8k4 - - - - - ");
  EXPECT_EQ(instructions_text(75), "mma.sync.m16n8k8 - - - mma.sync.m8n8k16 - ");
  EXPECT_EQ(instructions_text(86),
            "mma.sync.m16n8k16 mma.sync.m16n8k16 mma.sync.m16n8k8 mma.sync.m8n8k4 mma.sync.m16n8k32 - ");
  EXPECT_EQ(instructions_text(90),
            "wgmma.m64n256k16 wgmma.m64n256k16 wgmma.m64n256k8 mma.sync.m16n8k4 wgmma.m64n256k32 "
            "wgmma.m64n256k32 ");
  EXPECT_EQ(instructions_text(120).find("wgmma"), std::string::npos);
}

std::vector<reference::TileShape> every_tile_shape() {
  std::vector<reference::TileShape> shapes = {{reference::Holder::cpu_tiles, 32, 32, 2},
                                              {reference::Holder::cpu_tiles, 32, 64, 1}};
  for (const uint64_t capability : {70, 75, 80, 90}) {
    for (const Type type : matrix_types) {
      for (const auto& instruction : matrix_instructions(nvidia(capability), type))
        shapes.push_back(instruction.shape);
    }
  }
  return shapes;
}

TEST(Matrix, EveryElementHasOnePlace) {
  const auto expect_each_once = [](uint32_t count, uint32_t first_limit, uint32_t second_limit,
                                   const auto& place) {
    std::set<std::pair<uint32_t, uint32_t>> seen;
    for (uint32_t at = 0; at < count; ++at) {
      const auto [first, second] = place(at);
      if (first < first_limit && second < second_limit) seen.emplace(first, second);
    }
    EXPECT_EQ(seen.size(), count);
  };
  for (const reference::TileShape& shape : every_tile_shape()) {
    expect_each_once(shape.a_elements(), shape.rows, shape.depth,
                     [&](uint32_t at) { return shape.in_a(at); });
    expect_each_once(shape.b_elements(), shape.columns(), shape.depth,
                     [&](uint32_t at) { return shape.in_b(at); });
    expect_each_once(shape.sums(), shape.rows, shape.columns(),
                     [&](uint32_t at) { return shape.in_sums(at); });
  }
}

// No test has the hardware, so what it needs to be exact is checked here.
TEST(Matrix, TheSoaksLargeOperandsKeepEverySumExact) {
  const Workload& matrix = find_workload(built_in_workloads(), "matrix");
  for (const uint64_t capability : {70, 75, 80, 90}) {
    const DeviceInfo device = nvidia(capability);
    const Case spec{.type = Type::f16, .size = {1}};
    Request request{spec, device, matrix.forms(device, spec.type).front()};
    request.form.steps = 16 * matrix.steps;
    request.strenuous = true;
    const Job job = matrix.job(matrix, request);
    std::vector<reference::Half> operands(job.arrays()[0]->length / 2);
    job.arrays()[0]->initial(operands.data(), 0, 2 * operands.size());
    EXPECT_EQ(std::ranges::max(operands, {}, &reference::Half::value).value(), 127);
    std::vector<float> sums(job.arrays()[1]->length);
    job.arrays()[1]->answers[0](sums.data(), 0, sums.size());
    EXPECT_LT(std::max(std::ranges::max(sums), -std::ranges::min(sums)) + 16 * 127 * 127, 1 << 23);
    EXPECT_GT(std::ssize(sums) / 10, std::ranges::count(sums, 0));
  }
}

TEST(Matrix, SumsCountTheStepsAndCanStaySmall) {
  for (const bool small : {false, true}) {
    const reference::TileOperands operands{{reference::Holder::warp, 16, 32, 1}, {1, 0}, small};
    uint32_t changed = 0;
    int largest = 0;
    for (uint32_t at = 0; at < operands.shape.sums(); ++at) {
      changed += operands.sum(at, 4096) != operands.sum(at, 4094) ? 1 : 0;
      largest = std::max(largest, std::abs(operands.sum(at, 4096)));
    }
    EXPECT_GT(changed, operands.shape.sums() / 4);
    EXPECT_EQ(largest <= 2048, small);
  }
}

TEST(Roofline, HasWorkForEveryThread) {
  const Workload& roofline = find_workload(built_in_workloads(), "roofline");
  DeviceInfo device = samples::device("openmp", Kind::openmp);
  device.compute_units = 64;
  const Case spec{
      .type = Type::f32, .variant = Variant::tuned, .size = {MiB}, .params = {{"intensity", "0.5"}}};
  const Job job = roofline.job(roofline, {spec, device, roofline.forms(device, spec.type).front()});
  const auto& loop = std::get<HostLoop>(job.steps.at(0));
  EXPECT_GE(loop.items / loop.grain, 16 * device.compute_units);
}

}  // namespace
}  // namespace clsweep
