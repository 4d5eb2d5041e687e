#include "measure/quota.hpp"

#include <cmath>

namespace clsweep {
namespace {

// An interval is worth overrunning a case's time for: a little for more than six blocks, and much for six.
constexpr double overrun_for_many = 1.2;
constexpr double overrun_for_six = 5;
constexpr size_t fewest_blocks = 3;
constexpr uint64_t most_samples_per_block = 8;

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

Quota::Quota(const Case& spec, const Sampling& sampling, double sample_seconds, bool steady)
    : repetitions_(sampling.repetitions) {
  if (repetitions_ > 0) {
    blocks_ = static_cast<size_t>(std::min<uint64_t>(repetitions_, rounds));
    return;
  }
  const double allowed = sampling.seconds_for(spec);
  const auto cost = [&] { return static_cast<double>(blocks_) * sample_seconds; };
  while (blocks_ > 2 * fewest_blocks && (steady || cost() > overrun_for_many * allowed)) blocks_ /= 2;
  if (cost() > overrun_for_six * std::max(allowed, 2 * sampling.sample_seconds)) blocks_ = fewest_blocks;
  // The warm-up before each block takes about as long as one sample.
  samples_per_block_ =
      static_cast<uint64_t>(std::clamp<double>(allowed / cost() - 1, 1, most_samples_per_block));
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

bool Quota::met(const std::vector<Block>& taken) const {
  return repetitions_ > 0 ? samples_in(credited(taken)) >= repetitions_ : credited(taken).size() >= blocks_;
}

size_t Quota::next_round(const std::vector<Block>& taken) const {
  return credited(taken).size() * (rounds / blocks_);
}

uint64_t Quota::next_samples(const std::vector<Block>& taken) const {
  if (repetitions_ > 0) {
    const std::vector<const Block*> have = credited(taken);
    return ceil_div(repetitions_ - samples_in(have), blocks_ - std::min(have.size(), blocks_ - 1));
  }
  return !taken.empty() && samples_agree(taken.back()) ? std::min<uint64_t>(samples_per_block_, 2)
                                                       : samples_per_block_;
}

double Quota::progress(const std::vector<Block>& taken) const {
  return std::min(static_cast<double>(credited(taken).size()) / static_cast<double>(blocks_), 1.0);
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
