#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clsweep {

// Elements or work-items in each of 1 to 3 dimensions, width first. Empty: not given.
using Extent = std::vector<uint64_t>;

constexpr uint64_t KiB = 1024;
constexpr uint64_t MiB = 1024 * KiB;
constexpr uint64_t GiB = 1024 * MiB;

constexpr uint64_t ceil_div(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }

uint64_t count_of(const Extent& extent);
std::string extent_text(const Extent& extent);

// As extent_text, with K, M and G where they are exact.
std::string short_extent_text(const Extent& extent);

// The same count in `dimensions` dimensions: flattened, or as square as its divisors allow.
Extent reshaped(const Extent& extent, size_t dimensions);

// `range` rounded up to whole groups. An empty `local` leaves it as it is.
Extent padded(const Extent& range, const Extent& local);

}  // namespace clsweep
