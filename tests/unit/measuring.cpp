// The measuring loop and the checks, on the serial host with workloads that misbehave on purpose.
#include <gtest/gtest.h>

#include "backends/cpu/executor.hpp"
#include "measure/block.hpp"
#include "measure/fixture.hpp"
#include "samples.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

// Runs in place of the host loop, which it may call.
using Meddler = std::function<void(const Request&, int32_t* out, const std::function<void()>& loop)>;

std::vector<Timing> measure(const Meddler& meddle, const char* name = "multiply") {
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
  const Sampling sampling{.launches_per_sample = 3};
  const Context context{workload, device, *executor, sampling, GiB};
  Fixture fixture(context, {.name = "a case", .workload = name, .size = {1000}});
  fixture.prepare({});
  const Block block = fixture.sample(4);
  fixture.check();
  return block.samples;
}

std::string reason_after(const Meddler& meddle, const char* name = "multiply") {
  try {
    measure(meddle, name);
  } catch (const WrongOutput& failure) {
    return failure.what();
  }
  return "It passed.";
}

TEST(Measuring, ABlockHasTheSamplesAndLaunchesAskedFor) {
  const auto samples = measure([](const Request&, int32_t*, const auto& loop) { loop(); });
  ASSERT_EQ(samples.size(), 4U);
  for (const Timing& sample : samples) EXPECT_EQ(sample.launches, 3U);
}

TEST(Measuring, AFailureInOneSampleEndsTheBlockAndLeavesTheLibraryUsable) {
  int calls = 0;
  const auto launch = [&](uint64_t launches) {
    if (++calls == 2) throw DriverFailure("No.");
    return Timing::of_batch(launches, 1);
  };
  EXPECT_THROW(take_samples("a case", 5, 1, launch), DriverFailure);
  EXPECT_EQ(calls, 2);
  EXPECT_EQ(take_samples("a case", 5, 1, launch).size(), 5U);
}

TEST(Measuring, ABusySpellAtEitherEndOfACaseDoesNotPassForTheCostOfLaunching) {
  static const DeviceInfo device = samples::device("serial", Kind::serial);
  struct Host final : Executor {
    std::unique_ptr<Workspace> new_workspace() override { return real->new_workspace(); }
    void evict_caches(const Job& /*job*/, uint64_t /*bytes*/) override {}
    Overhead overhead(const Job& /*job*/) override { return {empty_seconds, empty_seconds}; }
    std::unique_ptr<Executor> real = make_host_executor(device);
    double empty_seconds = 0;
  } executor;
  const Sampling sampling;
  const Context context{find_workload(built_in_workloads(), "multiply"), device, executor, sampling, GiB};
  for (const auto& [first, last] : {std::pair{1e-6, 4e-3}, {4e-3, 1e-6}}) {
    Fixture fixture(context, {.size = {1000}});
    executor.empty_seconds = first;
    fixture.prepare({});
    executor.empty_seconds = last;
    EXPECT_EQ(fixture.check().overhead.typical, 1e-6);
  }
}

// Runs nothing. A launch takes `seconds_per_op` for each of its job's operations.
class Pretender final : public Executor {
 public:
  explicit Pretender(double seconds_per_op) : seconds_per_op_(seconds_per_op) {}
  std::unique_ptr<Workspace> new_workspace() override { return std::make_unique<Arrays>(*this); }
  void evict_caches(const Job& /*job*/, uint64_t /*bytes*/) override { calls += 'e'; }
  Overhead overhead(const Job& /*job*/) override { return {}; }

  std::string calls;
  double longest_seconds = 0;

 private:
  struct Launches final : Launcher {
    Launches(Pretender& of, const Job& job)
        : owner(of), seconds(of.seconds_per_op_ * static_cast<double>(job.ops)) {}
    void prime() override {}
    void reset() override {}
    void read(const Array& /*array*/, const PieceVisitor& /*visit*/) override {}
    Timing launch(uint64_t count) override {
      owner.calls.append(count, 'l');
      owner.longest_seconds = std::max(owner.longest_seconds, seconds);
      return Timing::of_batch(count, seconds * static_cast<double>(count));
    }
    Pretender& owner;
    double seconds;
  };
  struct Arrays final : Workspace {
    explicit Arrays(Pretender& of) : owner(of) {}
    std::unique_ptr<Launcher> prepare(const Job& job) override {
      return std::make_unique<Launches>(owner, job);
    }
    Pretender& owner;
  };
  double seconds_per_op_;
};

TEST(Measuring, AColdLaunchFollowsAnEvictionThatIsNotInItsTime) {
  Pretender executor(1);
  const DeviceInfo device = samples::device("cl1.0", Kind::gpu);
  const Sampling sampling;
  const Context context{find_workload(built_in_workloads(), "multiply"), device, executor, sampling, GiB};
  Candidate candidate(context, {.size = {5}, .params = {{"cold", "true"}}}, {});
  EXPECT_EQ(candidate.launch(3).total_wall, 15);
  EXPECT_EQ(executor.calls, "elelel");
}

TEST(Measuring, NoLaunchOfASlowDeviceIsLongEnoughForAWatchdog) {
  const DeviceInfo device = samples::device("cl1.0", Kind::gpu);
  const Sampling sampling;
  for (const auto& [gflops, steps] : {std::pair{1.0, 32U}, {50.0, 1024U}, {1000.0, 8192U}}) {
    Pretender executor(1e-9 / gflops);
    const Context context{find_workload(built_in_workloads(), "fma"), device, executor, sampling, GiB};
    Candidate candidate(context, {.type = Type::f32, .size = {MiB}}, {});
    candidate.launch(1);
    EXPECT_EQ(candidate.form().steps, steps);
    EXPECT_LT(executor.longest_seconds, 0.2);
  }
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
