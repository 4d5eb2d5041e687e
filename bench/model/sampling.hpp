#pragma once

#include "model/case.hpp"

namespace clsweep {

// How cases are measured.
struct Sampling {
  uint64_t seed = 1;
  uint64_t repetitions = 0;          // samples per case; 0: as many as the case's time allows
  uint64_t launches_per_sample = 0;  // 0: as many as fill sample_seconds
  double sample_seconds = 1e-3;
  double warm_up_seconds = 0;
  uint64_t warm_up_launches = 0;
  double case_seconds = 0.1;
  double timeout_seconds = 60;
  bool short_search = false;

  // How long a case may sample. The cases that make the headlines get longer.
  [[nodiscard]] double seconds_for(const Case& spec) const {
    return case_seconds * (spec.variant == Variant::tuned ? 3 : 1);
  }
};

}  // namespace clsweep
