// Checking the output of a kernel whose right answer only its author knows.
#pragma once

#include <filesystem>
#include <memory>

#include "model/result.hpp"
#include "user_kernel/criterion.hpp"

namespace clsweep {

// In a result's metrics, each before a buffer's name.
constexpr std::string_view answer_metric = "answer:";    // the number of its distinct answer
constexpr std::string_view changed_metric = "changed:";  // how many values a launch changes
constexpr std::string_view zeros_metric = "zeros:";      // how many of those become 0
constexpr std::string_view noise_metric = "noise:";      // how many pass only as rounding noise
constexpr std::string_view sum_metric = "sum:";          // of partial results
constexpr std::string_view gap_metric = "gap:";          // to another answer, if rounding may explain it

using Metrics = std::map<std::string, double>;

std::optional<double> metric_of(const Result& result, std::string_view metric, const std::string& buffer);

using Judging = std::function<Metrics(std::span<const std::byte>)>;

// Most launches give the same bits, so the metrics of contents that have passed are kept in files of this
// name, for every worker. `terms` is whatever else decides the verdict.
Judging with_memory(Judging judging, const std::filesystem::path& name, const std::string& terms);

// Judges one buffer.
struct Judge {
  Criterion criterion;
  std::optional<Numbers> expected;
  bool has_given_contents = false;

  // Without an expected answer, the distinct ones are numbered, in files of this name that outlive a worker.
  std::filesystem::path answers;
  // The number that this answer had before the run was resumed.
  std::optional<uint64_t> recalled;

  // Returns the buffer's metrics. Throws WrongOutput.
  Metrics operator()(std::span<const std::byte> contents) const;
};

}  // namespace clsweep
