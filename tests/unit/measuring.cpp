// The measuring loop and the checks, on the serial host with workloads that misbehave on purpose.
#include <gtest/gtest.h>

#include "backends/cpu/executor.hpp"
#include "measure/heat.hpp"
#include "samples.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

// Runs in place of the host loop, which it may call.
using Meddler = std::function<void(const Request&, int32_t* out, const std::function<void()>& loop)>;

std::vector<Result> measure(const Meddler& meddle, size_t count = 1, const char* name = "multiply") {
  Workload workload = find_workload(built_in_workloads(), name);
  workload.job = [meddle, honest = workload.job](const Workload& self, const Request& request) {
    Job job = honest(self, request);
    HostBody& loop_body = std::get<HostLoop>(job.steps[0]).body;
    loop_body = [=, body = loop_body](std::span<void* const> arrays, uint64_t begin, uint64_t end) {
      meddle(request, static_cast<int32_t*>(arrays.back()), [&] { body(arrays, begin, end); });
    };
    return job;
  };
  const DeviceInfo device = samples::device("serial", Kind::serial);
  const auto executor = make_host_executor(device);
  const Sampling sampling{
      .repetitions = 4, .launches_per_sample = 1, .sample_seconds = 0, .case_seconds = 1e-9};
  std::vector<Case> cases(count, {.workload = name, .size = {1000}});
  for (size_t k = 0; k < count; ++k) cases[k].name = std::string(1, static_cast<char>('a' + k));
  std::vector<Result> results(count);
  measure_heat({workload, device, *executor, sampling, GiB}, cases, {},
               {[](size_t) {}, [](size_t, const Sample&) {},
                [&](size_t position, const Result& result) { results[position] = result; }});
  return results;
}

std::string reason_after(const Meddler& meddle, const char* name = "multiply") {
  const Result result = measure(meddle, 1, name)[0];
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_FALSE(result.gb_per_s());
  return result.reason.value_or("");
}

TEST(Measuring, SamplesOfAHeatAreInterleavedBetweenTwoChecks) {
  std::string order;
  const auto results = measure(
      [&](const Request& request, int32_t*, const auto& loop) {
        order += request.spec.name;
        loop();
      },
      2);
  EXPECT_EQ(order, "ab" + std::string("abbaabba") + "ab");
  EXPECT_EQ(results[1].seconds.value_or(Estimate{}).samples.size(), 4U);
}

TEST(Measuring, OneFlippedBitIsWrongInEveryKindOfWorkload) {
  const auto flip = [](const Request&, int32_t* out, const auto& loop) {
    loop();
    out[0] ^= 1;
  };
  for (const char* name : {"multiply", "dot", "fma"}) {
    EXPECT_NE(reason_after(flip, name).find("The first is at index 0"), std::string::npos) << name;
  }
}

TEST(Measuring, AWritePastTheEndIsWrong) {
  const std::string reason = reason_after([](const Request&, int32_t* out, const auto& loop) {
    loop();
    out[1003] = 0;
  });
  EXPECT_NE(reason.find("out[1003]"), std::string::npos) << reason;
}

TEST(Measuring, AnEarlierAnswerCannotPass) {
  int launches = 0;
  const std::string reason = reason_after([&](const Request&, int32_t*, const auto& loop) {
    if (++launches == 1) loop();
  });
  EXPECT_TRUE(reason.starts_with("1000 of 1000 elements are wrong")) << reason;
}

}  // namespace
}  // namespace clsweep
