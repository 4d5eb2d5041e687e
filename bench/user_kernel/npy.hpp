#pragma once

#include <string_view>

#include "model/extent.hpp"
#include "user_kernel/numbers.hpp"

namespace clsweep {

struct NpyArray {
  Numbers numbers;  // in C order: the last axis varies fastest
  Extent shape;
};

// NumPy's .npy format, versions 1 to 3, in either byte order and either memory order.
// Throws a UsageError that starts with `file_name`.
NpyArray parse_npy(std::string_view contents, std::string_view file_name);

}  // namespace clsweep
