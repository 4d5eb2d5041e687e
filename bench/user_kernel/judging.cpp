#include "user_kernel/judging.hpp"

#include <fmt/format.h>

#include <bit>

#include "model/text.hpp"
#include "platform/files.hpp"

namespace clsweep {
namespace {

// Answers past this many are not stored, and agree with nothing.
constexpr uint64_t most_stored_answers = 16;

Numbers stored_answer(const std::filesystem::path& path, const VectorType& format) {
  const auto file = std::make_shared<const InputFile>(path);
  const uint64_t width = size_of(format.scalar);
  return {format, file->size() / width, [=](void* out, uint64_t first, uint64_t count) {
            file->read(first * width, {static_cast<std::byte*>(out), count * width});
          }};
}

// Where a macro sets the width of its vectors, a buffer can be longer in one case than in another. The
// answers are the same if the launch left the rest alone.
Match against_stored(const Judge& judge, const Numbers& got, const Numbers& stored) {
  Criterion criterion = judge.criterion;
  if (got.count == stored.count || judge.has_given_contents || criterion.by_sum || criterion.by_members)
    return criterion.against_peer(got, stored);
  criterion.start.count = std::max(got.count, stored.count);
  const auto lengthened = [&](const Numbers& numbers) {
    return Numbers{numbers.format, criterion.start.count, [&](void* out, uint64_t first, uint64_t count) {
                     criterion.start.read(out, first, count);
                     if (first < numbers.count)
                       numbers.read(out, first, std::min(count, numbers.count - first));
                   }};
  };
  return criterion.against_peer(lengthened(got), lengthened(stored));
}

// Returns the number of the stored answer that the contents agree with, or a new one.
std::pair<double, Match> classify(const Judge& judge, const Numbers& got,
                                  std::span<const std::byte> contents) {
  const auto path_of = [&](uint64_t number) { return fmt::format("{}-{}", judge.answers.string(), number); };
  std::optional<uint64_t> unused = judge.recalled;
  Match nearest;
  for (uint64_t number = 0; !judge.recalled && number < most_stored_answers; ++number) {
    if (!std::filesystem::exists(path_of(number))) {
      unused = unused.value_or(number);
      continue;
    }
    const Match match = against_stored(judge, got, stored_answer(path_of(number), got.format));
    if (!match.difference) return {static_cast<double>(number), match};
    nearest.rounding = std::max(nearest.rounding, match.rounding);
  }
  if (!unused) return {-1, nearest};
  replace_file(path_of(*unused), {reinterpret_cast<const char*>(contents.data()), contents.size()});
  return {static_cast<double>(*unused), nearest};
}

// One NaN is like another, so a kernel that computes nothing else would agree with any such kernel. An
// expected answer may hold many on purpose.
void require_numbers(const Judge& judge, const Survey& found) {
  const uint64_t lost = found.nans + found.infinities;
  const Numbers& start = judge.criterion.start;
  const uint64_t values = start.format.lanes == 3 ? start.count / 4 * 3 : start.count;
  // A kernel may mark a few of its buffer's values, and leave the rest. The default contents mean nothing.
  const bool mostly = 2 * lost > values || (!judge.has_given_contents && 2 * found.nans > found.count);
  const bool spoilt = judge.criterion.by_sum ? lost > 0 : judge.expected ? found.nans == values : mostly;
  if (!spoilt) return;
  throw WrongOutput(
      fmt::format("{} of the {} values written to {} are {}, so nothing can be compared. Give inputs that "
                  "suit the kernel with "
                  "--arg NAME=FILE.npy: the default is random, with floats in [0, 1).{}",
                  lost, found.count, judge.criterion.buffer,
                  found.infinities == 0 ? "NaN"
                  : found.nans == 0     ? "infinite"
                                        : "NaN or infinite",
                  judge.expected || judge.criterion.by_sum || found.nans == values
                      ? ""
                      : " If they are meant, give the answer with --expect."));
}

}  // namespace

Metrics Judge::operator()(std::span<const std::byte> contents) const {
  const Numbers got = Numbers::in_memory(criterion.start.format, contents);
  const Survey found = survey(got, &criterion.start);
  require_numbers(*this, found);
  const auto named = [&](std::string_view metric) { return std::string(metric) + criterion.buffer; };
  Metrics metrics = {{named(changed_metric), found.count}, {named(zeros_metric), found.zeros}};
  if (criterion.by_sum) metrics[named(sum_metric)] = static_cast<double>(sum_of(got));
  Match match;
  if (expected) {
    match = criterion.against_expected(got, *expected);
  } else {
    std::tie(metrics[named(answer_metric)], match) = classify(*this, got, contents);
  }
  if (match.difference) throw WrongOutput(*match.difference);
  if (match.rounding > 0) metrics[named(gap_metric)] = match.rounding;
  if (match.noise > 0) metrics[named(noise_metric)] = static_cast<double>(match.noise);
  return metrics;
}

Judging with_memory(Judging judging, const std::filesystem::path& name, const std::string& terms) {
  return [judging = std::move(judging), name, terms](std::span<const std::byte> contents) {
    const std::hash<std::string_view> hash;
    const std::string path =
        fmt::format("{}-passed-{:x}-{:x}", name.string(), hash(terms),
                    hash({reinterpret_cast<const char*>(contents.data()), contents.size()}));
    Metrics metrics;
    if (std::filesystem::exists(path)) {
      const std::vector<std::string> words = split(trim(read_file(path, MiB)), ' ');
      for (size_t k = 0; k + 1 < words.size(); k += 2)
        metrics[words[k]] = std::bit_cast<double>(to_unsigned(words[k + 1]).value());
      return metrics;
    }
    metrics = judging(contents);
    std::string text;
    for (const auto& [metric, value] : metrics)
      text += fmt::format("{} {} ", metric, std::bit_cast<uint64_t>(value));
    replace_file(path, text);
    return metrics;
  };
}

std::optional<double> metric_of(const Result& result, std::string_view metric, const std::string& buffer) {
  const auto found = result.metrics.find(std::string(metric) + buffer);
  return found == result.metrics.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace clsweep
