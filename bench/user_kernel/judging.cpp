#include "user_kernel/judging.hpp"

#include <fmt/format.h>

#include "platform/files.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {
namespace {

// Answers past this many are not stored, and agree with nothing.
constexpr int most_stored_answers = 16;

// The fourth lane of a vector of 3 is padding, and may hold anything.
bool is_padding(const VectorType& format, uint64_t index) { return format.lanes == 3 && index % 4 == 3; }

Number sum_of(const VectorType& format, std::span<const std::byte> scalars) {
  Number total = 0;
  for (uint64_t index = 0; index < scalars.size() / size_of(format.scalar); ++index) {
    if (!is_padding(format, index)) total += load_number(format.scalar, scalars, index);
  }
  return total;
}

std::string text(Number value) { return fmt::format("{:.12g}", static_cast<double>(value)); }

}  // namespace

std::optional<std::string> Criterion::difference(std::span<const std::byte> got,
                                                 const Numbers& expected) const {
  const std::string limits = fmt::format("rtol {}, atol {}", tolerance.relative, tolerance.absolute);
  if (by_sum) {
    const Number ours = sum_of(format, got);
    const Number theirs = sum_of(expected.format, expected.bytes);
    if (tolerance.admits(ours, theirs)) return std::nullopt;
    return fmt::format("The sum of {} is wrong: got {}, expected {} ({}).", buffer, text(ours), text(theirs),
                       limits);
  }
  const uint64_t count = got.size() / size_of(format.scalar);
  if (count != expected.count())
    return fmt::format("{} has {} values, not {}.", buffer, count, expected.count());
  const bool same_format = format.scalar == expected.format.scalar;
  if (same_format && std::memcmp(got.data(), expected.bytes.data(), got.size()) == 0) return std::nullopt;
  uint64_t wrong = 0;
  uint64_t first = UINT64_MAX;
#pragma omp parallel for reduction(+ : wrong) reduction(min : first)
  for (uint64_t index = 0; index < count; ++index) {
    if (is_padding(format, index)) continue;
    if (tolerance.admits(load_number(format.scalar, got, index),
                         load_number(expected.format.scalar, expected.bytes, index)))
      continue;
    ++wrong;
    first = std::min(first, index);
  }
  if (wrong == 0) return std::nullopt;
  return fmt::format("{} of {} values are wrong. The first is at index {} of {}: got {}, expected {} ({}).",
                     wrong, count, first, buffer, text(load_number(format.scalar, got, first)),
                     text(load_number(expected.format.scalar, expected.bytes, first)), limits);
}

double classify_answer(const std::filesystem::path& prefix, const Criterion& criterion,
                       std::span<const std::byte> got) {
  for (int number = 0; number < most_stored_answers; ++number) {
    const std::string path = fmt::format("{}-{}", prefix.string(), number);
    // The first byte gives the type, which a macro may change.
    if (!std::filesystem::exists(path)) {
      std::string stored = {static_cast<char>(criterion.format.scalar)};
      replace_file(path, stored.append(reinterpret_cast<const char*>(got.data()), got.size()));
      return number;
    }
    const std::string stored = read_file(path, max_buffer_bytes + 1);
    const auto bytes = std::as_bytes(std::span(stored)).subspan(1);
    const VectorType format{static_cast<Type>(stored[0]), criterion.format.lanes};
    if (!criterion.difference(got, {format, {bytes.begin(), bytes.end()}})) return number;
  }
  return -1;
}

void settle_disagreements(std::vector<Result>& results) {
  // By type, size and buffer, then by answer.
  std::map<std::pair<std::pair<Type, Extent>, std::string>, std::map<double, std::vector<Result*>>> votes;
  for (Result& result : results) {
    for (const auto& [metric, answer] : result.metrics) {
      if (metric.starts_with(answer_metric))
        votes[{{result.spec.type, result.spec.size}, metric}][answer].push_back(&result);
    }
  }
  for (const auto& [subject, answers] : votes) {
    std::vector<std::pair<size_t, double>> tally;
    for (const auto& [answer, cases] : answers) tally.emplace_back(answer < 0 ? 0 : cases.size(), answer);
    std::sort(tally.rbegin(), tally.rend());
    const bool decided = tally[0].first > (tally.size() > 1 ? tally[1].first : 0);
    const std::string buffer = subject.second.substr(answer_metric.size());
    for (const auto& [answer, cases] : answers) {
      if (decided && answer == tally[0].second) continue;
      const std::string against = decided
                                      ? fmt::format("the answer of {} other cases, such as {}",
                                                    tally[0].first, answers.at(tally[0].second)[0]->spec.name)
                                      : "that of other cases, and no answer is the commonest";
      for (Result* result : cases) {
        result->fail(Cause::disagreement,
                     fmt::format("{0} differs from {1}. Give --expect {0}=FILE.npy to tell which is "
                                 "right, or --reduce {0}=sum if it holds partial sums.",
                                 buffer, against));
      }
    }
  }
}

}  // namespace clsweep
