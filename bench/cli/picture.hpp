#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace clsweep {

enum class PictureFormat { png, ppm, pgm };

// The values, row by row, as the bytes of a picture file: dark for the least, bright for large ones, and
// black for the greatest.
std::string picture_of(std::span<const double> values, uint64_t width, PictureFormat format);

}  // namespace clsweep
