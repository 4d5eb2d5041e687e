#include "measure/round.hpp"

#include <benchmark/benchmark.h>

#include <memory>

namespace clsweep {
namespace {

class CaseFixture final : public benchmark::Fixture {
 public:
  explicit CaseFixture(const Turn& turn) : turn_(turn) {
    Name(turn.name);
    Iterations(static_cast<benchmark::IterationCount>(turn.launches));
    Repetitions(1);
    UseManualTime();
  }

 protected:
  void BenchmarkCase(benchmark::State& state) override {
    while (state.KeepRunningBatch(state.max_iterations)) {
      state.SetIterationTime(turn_.run(static_cast<uint64_t>(state.max_iterations)));
    }
  }

 private:
  const Turn& turn_;
};

// The supervisor does all reporting.
class Silence final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

// What BENCHMARK_REGISTER_F expands to. It takes a unique_ptr in newer releases, and a raw pointer before.
template <class Fixture>
void register_fixture(std::unique_ptr<Fixture> fixture) {
  if constexpr (requires { benchmark::internal::RegisterBenchmarkInternal(std::move(fixture)); }) {
    benchmark::internal::RegisterBenchmarkInternal(std::move(fixture));
  } else {
    benchmark::internal::RegisterBenchmarkInternal(fixture.release());
  }
}

}  // namespace

void run_round(std::span<const Turn> turns) {
  for (const Turn& turn : turns) register_fixture(std::make_unique<CaseFixture>(turn));
  Silence silence;
  const size_t ran = benchmark::RunSpecifiedBenchmarks(&silence, "all");
  benchmark::ClearRegisteredBenchmarks();
  if (ran != turns.size()) throw std::logic_error("Google Benchmark did not run every fixture of a round.");
}

}  // namespace clsweep
