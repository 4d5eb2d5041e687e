#include "measure/quota.hpp"

#include <cmath>

namespace clsweep {
namespace {

// An interval is worth overrunning a case's time for: a little for more than six blocks, and much for six.
constexpr double overrun_for_many = 1.2;
constexpr double overrun_for_six = 5;
constexpr size_t fewest_blocks = 3;
constexpr uint64_t most_samples_per_block = 8;

// A long --case-time is filled with about this many samples. But blocks stay short, so that those of one
// round still make a pair, and so that one can end after Ctrl-C.
constexpr double samples_in_long_case = 1000;
constexpr double longest_sample_seconds = 0.1;
constexpr double longest_block_seconds = 0.25;

// Samples that have become this much shorter than they were at first must not fill the file.
constexpr double most_speed_up = 4;

// Sampling on must not bring a case to its timeout.
constexpr double share_of_timeout = 0.8;

// How long a noisy case samples. 0 unless the user has asked for more time than the default.
double long_seconds_for(const Case& spec, const Sampling& sampling, double spent_seconds) {
  if (sampling.repetitions > 0 || sampling.case_seconds <= Sampling{}.case_seconds) return 0;
  return std::min(sampling.seconds_for(spec), share_of_timeout * (sampling.timeout_seconds - spent_seconds));
}

uint64_t samples_in(const std::vector<const Block*>& blocks) {
  uint64_t samples = 0;
  for (const Block* block : blocks) samples += block->samples.size();
  return samples;
}

// Where a block's samples agree closely, more of them say nothing new.
bool samples_agree(const Block& block) {
  const auto [fastest, slowest] = std::minmax_element(block.samples.begin(), block.samples.end(),
                                                      [](auto& a, auto& b) { return a.wall() < b.wall(); });
  return slowest->wall() <= fastest->wall() * (1 + wanted_precision);
}

}  // namespace

double least_sample_seconds(const Case& spec, const Sampling& sampling) {
  return std::min(long_seconds_for(spec, sampling, 0) / samples_in_long_case, longest_sample_seconds);
}

Quota::Quota(const Case& spec, const Sampling& sampling, double sample_seconds, bool steady,
             double spent_seconds)
    : repetitions_(sampling.repetitions),
      sample_seconds_(sample_seconds),
      long_seconds_(long_seconds_for(spec, sampling, spent_seconds)) {
  if (repetitions_ > 0) {
    blocks_ = static_cast<size_t>(std::min<uint64_t>(repetitions_, rounds));
    return;
  }
  // The usual blocks can take over twice their time, with their warm-ups.
  const double allowed =
      std::min(sampling.seconds_for(spec),
               std::max(Sampling{}.seconds_for(spec), (sampling.timeout_seconds - spent_seconds) / 3));
  const auto cost = [&] { return static_cast<double>(blocks_) * sample_seconds; };
  while (blocks_ > 2 * fewest_blocks && (steady || cost() > overrun_for_many * allowed)) blocks_ /= 2;
  if (cost() > overrun_for_six * std::max(allowed, 2 * sampling.sample_seconds)) blocks_ = fewest_blocks;
  // The warm-up before each block takes about as long as one sample.
  double samples = allowed / cost() - 1;
  if (long_seconds_ > 0) samples = std::min(samples, longest_block_seconds / sample_seconds);
  samples_per_block_ = static_cast<uint64_t>(std::clamp<double>(samples, 1, most_samples_per_block));
}

std::vector<const Block*> Quota::credited(const std::vector<Block>& taken) const {
  size_t retakes = (blocks_ + 1) / 2;
  std::vector<const Block*> blocks;
  for (const Block& block : taken) {
    if (block.disturbed && retakes > 0) {
      --retakes;
    } else {
      blocks.push_back(&block);
    }
  }
  return blocks;
}

// The samples' own times cover the blocks that a resumed run took earlier.
double Quota::share_of_time_spent(const std::vector<Block>& taken) const {
  if (long_seconds_ <= 0) return 1;
  double in_samples = 0;
  for (const Block& block : taken) {
    for (const Timing& sample : block.samples)
      in_samples += std::max(sample.total_wall, sample_seconds_ / most_speed_up);
  }
  return std::max(spent_seconds_, in_samples) / long_seconds_;
}

bool Quota::goes_on_while_noisy(const std::vector<Block>& taken) const {
  return share_of_time_spent(taken) < 1 && credited(taken).size() >= blocks_;
}

bool Quota::met(const std::vector<Block>& taken) const {
  if (repetitions_ > 0) return samples_in(credited(taken)) >= repetitions_;
  return credited(taken).size() >= blocks_ && !goes_on_while_noisy(taken);
}

size_t Quota::next_round(const std::vector<Block>& taken) const {
  return credited(taken).size() * (rounds / blocks_);
}

uint64_t Quota::next_samples(const std::vector<Block>& taken) const {
  if (repetitions_ > 0) {
    const std::vector<const Block*> have = credited(taken);
    return ceil_div(repetitions_ - samples_in(have), blocks_ - std::min(have.size(), blocks_ - 1));
  }
  // Samples that have become slower can spend a long case's time before it has its usual blocks.
  if (long_seconds_ > 0 && spent_seconds_ > long_seconds_ / 2 && credited(taken).size() < blocks_) return 1;
  return !taken.empty() && samples_agree(taken.back()) ? std::min<uint64_t>(samples_per_block_, 2)
                                                       : samples_per_block_;
}

double Quota::progress(const std::vector<Block>& taken) const {
  return std::min({static_cast<double>(credited(taken).size()) / static_cast<double>(blocks_),
                   share_of_time_spent(taken), 1.0});
}

bool Quota::passable(const std::vector<Block>& taken) const {
  return met(taken) || (repetitions_ == 0 && taken.size() >= fewest_blocks);
}

std::vector<Block> Quota::that_count(const std::vector<Block>& taken) const {
  std::vector<Block> blocks;
  if (repetitions_ > 0) {
    for (const Block* block : credited(taken)) blocks.push_back(*block);
    return blocks;
  }
  std::copy_if(taken.begin(), taken.end(), std::back_inserter(blocks),
               [](auto& block) { return !block.disturbed; });
  // One block alone may just have been taken before the load was noticed.
  return blocks.size() >= 2 ? blocks : taken;
}

}  // namespace clsweep
