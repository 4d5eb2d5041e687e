#include "cli/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clsweep {
namespace {

std::string palette() {
  std::string colours;
  for (int shade = 0; shade < 255; ++shade) {
    const double t = shade / 254.0;
    for (const double level :
         {std::min(1.0, 3.2 * t * t), std::min(1.0, 1.5 * t), 0.25 + 0.75 * std::sin(2.6 * t)}) {
      colours += static_cast<char>(std::lround(255 * level));
    }
  }
  return colours + std::string(3, '\0');
}

std::string big_endian(uint64_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string png_chunk(const std::string& type, const std::string& data) {
  uint32_t crc = ~0U;
  for (const char byte : type + data) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xEDB88320U : 0);
  }
  return big_endian(data.size()) + type + data + big_endian(~crc);
}

// A zlib stream of stored blocks. One debugging picture is not worth a dependency on a compressor.
std::string zlib_stored(const std::string& data) {
  constexpr size_t block = 0xFFFF;
  std::string stream = "\x78\x01";
  for (size_t at = 0; at < data.size(); at += block) {
    const size_t length = std::min(block, data.size() - at);
    stream += {static_cast<char>(at + block >= data.size()), static_cast<char>(length),
               static_cast<char>(length >> 8), static_cast<char>(~length), static_cast<char>(~length >> 8)};
    stream.append(data, at, length);
  }
  uint32_t low = 1;
  uint32_t high = 0;
  for (const char byte : data) {
    low = (low + static_cast<unsigned char>(byte)) % 65521;
    high = (high + low) % 65521;
  }
  return stream + big_endian(high << 16 | low);
}

}  // namespace

std::string picture_of(std::span<const double> values, uint64_t width, PictureFormat format) {
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  const uint64_t height = values.size() / width;
  const std::string colours = palette();
  std::string pixels;
  for (size_t at = 0; at < values.size(); ++at) {
    const double share = *greatest > *least ? (values[at] - *least) / (*greatest - *least) : 0;
    const auto shade = static_cast<size_t>(255 * std::sqrt(share));
    if (format == PictureFormat::png && at % width == 0) pixels += '\0';  // the row is not filtered
    pixels += format == PictureFormat::ppm ? colours.substr(3 * shade, 3)
                                           : std::string(1, static_cast<char>(shade));
  }
  if (format != PictureFormat::png) {
    return fmt::format("P{}\n{} {}\n255\n", format == PictureFormat::ppm ? 6 : 5, width, height) + pixels;
  }
  const std::string header =
      big_endian(width) + big_endian(height) + std::string{8, 3, 0, 0, 0};  // 8-bit palette
  return "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", header) + png_chunk("PLTE", colours) +
         png_chunk("IDAT", zlib_stored(pixels)) + png_chunk("IEND", "");
}

}  // namespace clsweep
