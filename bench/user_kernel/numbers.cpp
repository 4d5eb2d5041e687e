#include "user_kernel/numbers.hpp"

#include <cmath>

namespace clsweep {

bool Tolerance::admits(Number got, Number expected) const {
  if (std::isnan(got) || std::isnan(expected)) return std::isnan(got) && std::isnan(expected);
  if (std::isinf(got) || std::isinf(expected)) return got == expected;
  return std::abs(got - expected) <= absolute + relative * std::abs(expected);
}

// Room for fusing, reordering and the few units in the last place that OpenCL's functions may be off.
Tolerance default_tolerance(Type type) {
  if (type == Type::f16) return {1e-2, 1e-3};
  if (type == Type::f32) return {1e-4, 1e-6};
  return type == Type::f64 ? Tolerance{1e-10, 1e-12} : Tolerance{};
}

}  // namespace clsweep
