#pragma once

#include "model/result.hpp"
#include "model/sampling.hpp"

namespace clsweep {

// The least time that a sample must take, so that a long --case-time needs no more samples than a file can
// hold.
double least_sample_seconds(const Case& spec, const Sampling& sampling);

// How many blocks a case takes, how long they are, and which of them count.
class Quota {
 public:
  // A slow case takes part in every second round, or every fourth, and so on, so that any two cases share
  // rounds.
  static constexpr size_t rounds = 48;

  // `sample_seconds` is what one sample costs. A `steady` case needs only a few blocks. `spent_seconds` of
  // its timeout are gone.
  Quota(const Case& spec, const Sampling& sampling, double sample_seconds, bool steady = false,
        double spent_seconds = 0);

  [[nodiscard]] bool met(const std::vector<Block>& taken) const;

  // With a --case-time above the default, a case that has its usual blocks takes more, until it has spent
  // that time or is settled.
  [[nodiscard]] bool goes_on_while_noisy(const std::vector<Block>& taken) const;
  void spend(double seconds) { spent_seconds_ += seconds; }
  void settle() { long_seconds_ = 0; }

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

  [[nodiscard]] double share_of_time_spent(const std::vector<Block>& taken) const;

  uint64_t repetitions_;
  size_t blocks_ = rounds;
  uint64_t samples_per_block_ = 1;
  double sample_seconds_;
  double long_seconds_;  // 0 if the usual blocks are all
  double spent_seconds_ = 0;
};

}  // namespace clsweep
