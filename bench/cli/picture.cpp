#include "cli/picture.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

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

std::string png_of(const std::string& shades, const std::string& colours, uint64_t width) {
  struct Writer {
    png_structp png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, nullptr,
        [](png_structp /*png*/, const char* why) { throw std::runtime_error(why); }, nullptr);
    png_infop info = png_create_info_struct(png);
    ~Writer() { png_destroy_write_struct(&png, &info); }
  } writer;
  std::string file;
  const auto append = [](png_structp png, png_bytep bytes, size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + count);
  };
  png_set_write_fn(writer.png, &file, append, [](png_structp /*png*/) {});
  // A 1D range is one row, which may be longer than the library's default limit of a million.
  png_set_user_limits(writer.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(writer.png, writer.info, static_cast<png_uint_32>(width),
               static_cast<png_uint_32>(shades.size() / width), 8, PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_PLTE(writer.png, writer.info, reinterpret_cast<png_const_colorp>(colours.data()), 256);
  png_write_info(writer.png, writer.info);
  for (size_t row = 0; row < shades.size(); row += width) {
    png_write_row(writer.png, reinterpret_cast<png_const_bytep>(&shades[row]));
  }
  png_write_end(writer.png, nullptr);
  return file;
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
    pixels += format == PictureFormat::ppm ? colours.substr(3 * shade, 3)
                                           : std::string(1, static_cast<char>(shade));
  }
  if (format == PictureFormat::png) return png_of(pixels, colours, width);
  return fmt::format("P{}\n{} {}\n255\n", format == PictureFormat::ppm ? 6 : 5, width, height) + pixels;
}

}  // namespace clsweep
