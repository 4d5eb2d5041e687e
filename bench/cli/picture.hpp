#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace clsweep {

enum class PictureFormat { png, ppm, pgm };

// The values, row by row, as the bytes of a picture file: dark for the least, bright for large ones, and
// black for the greatest.
std::string picture_of(std::span<const double> values, uint64_t width, PictureFormat format);

// The same on an even scale, with the greatest brightest, and black for NaN.
std::string heat_map_of(std::span<const double> values, uint64_t width, PictureFormat format);

// From the red, green and blue of each pixel, between 0 and 1. Not as PGM.
std::string colour_picture_of(std::span<const double> channels, uint64_t width, PictureFormat format);

}  // namespace clsweep
