// Numbers whose type is known only at run time.
#pragma once

#include <vector>

#include "model/types.hpp"

namespace clsweep {

// Scalars of one format, in this machine's byte order.
struct Numbers {
  VectorType format;
  std::vector<std::byte> bytes;

  [[nodiscard]] uint64_t count() const { return bytes.size() / size_of(format.scalar); }
};

struct Tolerance {
  double relative = 0;
  double absolute = 0;

  // |got - expected| <= absolute + relative * |expected|. A NaN matches only a NaN.
  [[nodiscard]] bool admits(Number got, Number expected) const;
};

// Exact for integers.
Tolerance default_tolerance(Type type);

}  // namespace clsweep
