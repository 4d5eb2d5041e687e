#include "measure/block.hpp"

#include <benchmark/benchmark.h>

#include <stdexcept>

namespace clsweep {
namespace {

// The supervisor does all reporting.
class Silence final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

}  // namespace

std::vector<Timing> take_samples(const std::string& name, uint64_t samples, uint64_t launches,
                                 const std::function<Timing(uint64_t)>& launch) {
  std::vector<Timing> timings;
  // The library is not told of a failure: its statistics crash if only some repetitions fail.
  std::exception_ptr failure;
  const auto repetition = [&](benchmark::State& state) {
    while (state.KeepRunningBatch(state.max_iterations)) {
      try {
        if (!failure) state.SetIterationTime(timings.emplace_back(launch(launches)).total_wall);
      } catch (...) {
        failure = std::current_exception();
      }
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), repetition)
      ->Iterations(static_cast<benchmark::IterationCount>(launches))
      ->Repetitions(static_cast<int>(samples))
      ->UseManualTime();
  Silence silence;
  benchmark::RunSpecifiedBenchmarks(&silence, "all");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  if (timings.size() != samples)
    throw std::logic_error("Google Benchmark did not take every sample of a block.");
  return timings;
}

}  // namespace clsweep
