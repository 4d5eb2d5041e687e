#pragma once

#include "model/result.hpp"
#include "model/sampling.hpp"

namespace clsweep {

// How many blocks a case takes, how long they are, and which of them count.
class Quota {
 public:
  // A slow case takes part in every second round, or every fourth, and so on, so that any two cases share
  // rounds.
  static constexpr size_t rounds = 48;

  // `sample_seconds` is what one sample costs. A `steady` case needs only a few blocks.
  Quota(const Case& spec, const Sampling& sampling, double sample_seconds, bool steady = false);

  [[nodiscard]] bool met(const std::vector<Block>& taken) const;

  // The round, counted from 0, that the case waits for.
  [[nodiscard]] size_t next_round(const std::vector<Block>& taken) const;
  [[nodiscard]] uint64_t next_samples(const std::vector<Block>& taken) const;

  // From 0 to 1.
  [[nodiscard]] double progress(const std::vector<Block>& taken) const;

  // Whether these would do for a result, should the run be stopped now.
  [[nodiscard]] bool passable(const std::vector<Block>& taken) const;

  // The undisturbed ones alone, if they are enough.
  [[nodiscard]] std::vector<Block> that_count(const std::vector<Block>& taken) const;

 private:
  // All but the first few disturbed blocks, which are taken again.
  [[nodiscard]] std::vector<const Block*> credited(const std::vector<Block>& taken) const;

  uint64_t repetitions_;
  size_t blocks_ = rounds;
  uint64_t samples_per_block_ = 1;
};

}  // namespace clsweep
