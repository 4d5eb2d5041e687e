// gemm: its inputs, the hosts' loops, the check, and its place in the plan.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "analysis/comparisons.hpp"
#include "model/errors.hpp"
#include "reference/gemm_check.hpp"
#include "runner/plan.hpp"
#include "samples.hpp"
#include "search/candidates.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

using reference::Gemm;

const Workload& gemm_workload() { return find_workload(built_in_workloads(), "gemm"); }

Job gemm_job_on(const DeviceInfo& device, Extent size, Variant variant, Params params = {}) {
  const Case spec{
      .type = Type::f32, .variant = variant, .size = std::move(size), .params = std::move(params)};
  return gemm_workload().job(gemm_workload(), {spec, device});
}

template <class T>
std::vector<T> matrix_of(const Gemm& shape, const reference::Random& matrix, uint64_t length) {
  std::vector<T> elements(length);
  for (uint64_t i = 0; i < length; ++i) elements[i] = static_cast<T>(shape.input(matrix, i));
  return elements;
}

TEST(Gemm, NoSumCanPassWhatAFloatHoldsExactly) {
  for (const uint64_t n : {1, 2, 4, 5, 1024, 1025, 4096, 4097, 1 << 20, 1 << 24}) {
    const Gemm shape(n, n, 1);
    uint64_t largest = 0;
    for (const int32_t value : matrix_of<int32_t>(shape, shape.a, 20000)) {
      ASSERT_NE(value % 2, 0);
      largest = std::max<uint64_t>(largest, std::abs(value));
    }
    EXPECT_LE(n * largest * largest, 1U << 24) << n;
  }
}

TEST(Gemm, TheReferenceIsRowsTimesColumns) {
  const Gemm shape(3, 2, 1);
  const auto a = matrix_of<double>(shape, shape.a, 4);
  const auto b = matrix_of<double>(shape, shape.b, 6);
  std::vector<double> c(3);
  shape.write_product(c.data(), 2, 3);
  EXPECT_EQ(c,
            (std::vector{a[0] * b[2] + a[1] * b[5], a[2] * b[0] + a[3] * b[3], a[2] * b[1] + a[3] * b[4]}));
}

// A run uses only the widest.
TEST(Gemm, TilesAreRightInTheNarrowestInstructionSetToo) {
  const Gemm shape(43, 29, 1);
  const reference::Tiling tiling{.columns = 16, .rows = 12, .depth = 11};
  const auto a = matrix_of<float>(shape, shape.a, 29 * 29);
  const auto b = matrix_of<float>(shape, shape.b, 29 * 43);
  std::vector<float> c(29 * 43, NAN), expected(c.size()), panels(16 * 11);
  const reference::TiledGemm<float, reference::Baseline> product{shape,    tiling,   a.data(),
                                                                 b.data(), c.data(), panels.data()};
  for (uint64_t top = 0; top < 29; top += 12) {
    for (uint64_t left = 0; left < 43; left += 16) product.write_tile(top, left);
  }
  shape.write_product(expected.data(), 0, expected.size());
  EXPECT_EQ(c, expected);
}

TEST(Gemm, TheProjectionNamesAnyWrongElement) {
  constexpr uint64_t width = 320;
  const Job job = gemm_job_on(samples::device("serial", Kind::serial), {width, 240}, Variant::plain);
  const Array& array = *job.arrays().back();
  ASSERT_TRUE(array.judge);
  std::vector<float> right(array.length);
  Gemm(width, 240, 1).write_product(right.data(), 0, right.size());
  const auto verdict = [&](const std::map<uint64_t, float>& changes) -> std::string {
    std::vector<float> c = right;
    for (const auto& [at, value] : changes) c[at] = value;
    try {
      array.judge(std::as_bytes(std::span(c)));
    } catch (const WrongOutput& wrong) {
      return wrong.what();
    }
    return "right";
  };
  const auto names = [&](uint64_t at, const std::map<uint64_t, float>& changes) {
    return verdict(changes).find("index " + std::to_string(at) + " of c") != std::string::npos;
  };
  EXPECT_EQ(verdict({}), "right");
  const uint64_t last = right.size() - 1;
  for (const int bit : {0, 7, 22, 23, 30, 31}) {
    const auto flipped = std::bit_cast<float>(std::bit_cast<uint32_t>(right[last]) ^ 1U << bit);
    EXPECT_TRUE(names(last, {{last, flipped}})) << bit;
  }
  EXPECT_TRUE(names(5, {{5, right[6]}, {6, right[5]}})) << "the row's sum is as it was";
  EXPECT_EQ(verdict({{400, 0.5F}, {401, 0.5F}, {last, 0.5F}}),
            "2 of 240 rows hold wrong elements. The first is at index 400 of c: got 0.5, expected " +
                number_text(Type::f32, right[400]) + ".");
}

TEST(Gemm, TheProjectionTakesNothingElseForZero) {
  Gemm shape(8, 2, 1);
  shape.bits = 0;  // inputs of 1 and -1, so that half of the sums are 0
  std::vector<float> c(16);
  shape.write_product(c.data(), 0, c.size());
  const reference::Projection projection(shape, 1);
  EXPECT_TRUE(projection.wrong_rows(c.data()).empty());
  const uint64_t zero = std::find(c.begin(), c.end(), 0.0F) - c.begin();
  for (const float value : {-0.0F, 1e-45F, 0.5F, 0x1p32F, 0x1p64F, NAN, INFINITY}) {
    c.at(zero) = value;
    EXPECT_EQ(projection.wrong_rows(c.data()), std::vector{zero / 8}) << value;
  }
}

TEST(Gemm, MesasSoftwareDeviceGetsSmallSizesInThePlainForm) {
  DeviceInfo device = samples::device("cl0.0", Kind::cpu_opencl);
  device.name = "llvmpipe (LLVM 15.0.6, 256 bits)";
  EXPECT_EQ(gemm_workload().sizes_on(device, Type::f32, {}).most, 256U * 256);
  EXPECT_FALSE(form_space(gemm_workload(), device, Type::f32, false).at(0).tuned);
}

TEST(Gemm, ALaunchThatWouldOutlastItsCaseIsRefused) {
  const DeviceInfo openmp = samples::device("openmp", Kind::openmp);
  EXPECT_THROW(gemm_job_on(openmp, {8192, 8192}, Variant::plain), Unsupported);
  EXPECT_THROW(gemm_job_on(openmp, {8192, 8192}, Variant::tuned, {{"threads", "1"}}), Unsupported);
  EXPECT_THROW(gemm_job_on(openmp, {1ULL << 31, 1ULL << 31}, Variant::tuned), Unsupported);
  EXPECT_EQ(gemm_job_on(openmp, {4096, 4096}, Variant::tuned).ops, 2ULL << 36);
  EXPECT_EQ(gemm_job_on(openmp, {1 << 26, 1}, Variant::plain).ops, 2ULL << 26);
}

TEST(Gemm, ThePlainFormIsSearchedOnlyWhereNoTileFits) {
  for (DeviceInfo device : samples::machine()) {
    for (const uint64_t local_bytes : {48 * KiB, KiB}) {
      device.local_memory_bytes = local_bytes;
      const std::vector<Form> forms = form_space(gemm_workload(), device, Type::f32, false);
      ASSERT_FALSE(forms.empty());
      for (const Form& form : forms)
        EXPECT_EQ(form.tuned, device.is_host() || local_bytes > KiB) << device.id;
    }
  }
}

TEST(Gemm, TheDefaultRunHasOneCommonSizeAndTheGpusOwn) {
  std::set<std::string> names;
  for (const Case& spec : make_plan({}, samples::machine(), built_in_workloads(), 64 * GiB)) {
    if (spec.compared_workload() == "gemm") names.insert(spec.name);
  }
  std::set<std::string> expected;
  const auto expect = [&](const DeviceInfo& device, int side) {
    const std::string place = fmt::format("/f32/tuned/{0}/size:{1}x{1}/local:tuned", device.id, side);
    expected.insert("gemm" + place);
    if (!device.is_host()) expected.insert("gemm_end_to_end" + place + "/mode:pinned");
  };
  for (const DeviceInfo& device : samples::machine()) {
    expect(device, 1024);
    if (!device.is_cpu()) expect(device, 4096);
  }
  EXPECT_EQ(names, expected);
}

TEST(Gemm, WithItsCopiesItIsComparedByWallTime) {
  Result copied = samples::result("gemm_end_to_end", "cl1.0", {1024, 1024}, {}, 1);
  Result host = samples::result("gemm", "openmp", {1024, 1024}, {}, 3);
  copied.spec.group = Group::transfer;
  copied.spec.twin = "gemm";
  host.spec.group = Group::compute;
  copied.ops = host.ops = 2 * GiB;
  EXPECT_NEAR(comparisons_of({.devices = samples::machine(), .results = {copied, host}}, 0).at(0).ratio, 3,
              1e-9);
}

}  // namespace
}  // namespace clsweep
