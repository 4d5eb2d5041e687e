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

// A pixel is an index into the `colours`, or without them three bytes.
std::string png_of(const std::string& pixels, const std::string& colours, uint64_t width) {
  const uint64_t row_bytes = colours.empty() ? 3 * width : width;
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
               static_cast<png_uint_32>(pixels.size() / row_bytes), 8,
               colours.empty() ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (!colours.empty())
    png_set_PLTE(writer.png, writer.info, reinterpret_cast<png_const_colorp>(colours.data()), 256);
  png_write_info(writer.png, writer.info);
  for (size_t row = 0; row < pixels.size(); row += row_bytes) {
    png_write_row(writer.png, reinterpret_cast<png_const_bytep>(&pixels[row]));
  }
  png_write_end(writer.png, nullptr);
  return file;
}

std::string netpbm_of(const std::string& pixels, uint64_t width, PictureFormat format) {
  const bool is_ppm = format == PictureFormat::ppm;
  return fmt::format("P{}\n{} {}\n255\n", is_ppm ? 6 : 5, width, pixels.size() / width / (is_ppm ? 3 : 1)) +
         pixels;
}

// `shades` are places in the palette, or greys.
std::string shaded_picture(const std::string& shades, uint64_t width, PictureFormat format) {
  const std::string colours = palette();
  if (format == PictureFormat::png) return png_of(shades, colours, width);
  if (format == PictureFormat::pgm) return netpbm_of(shades, width, format);
  std::string pixels;
  for (const char shade : shades) pixels += colours.substr(size_t{3} * static_cast<unsigned char>(shade), 3);
  return netpbm_of(pixels, width, format);
}

char byte_of(double level) { return static_cast<char>(static_cast<unsigned char>(level)); }

}  // namespace

std::string picture_of(std::span<const double> values, uint64_t width, PictureFormat format) {
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  std::string shades;
  for (const double value : values)
    shades += byte_of(255 * std::sqrt(*greatest > *least ? (value - *least) / (*greatest - *least) : 0));
  return shaded_picture(shades, width, format);
}

std::string heat_map_of(std::span<const double> values, uint64_t width, PictureFormat format) {
  // Halves, since the span of two doubles may be more than a double holds.
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (const double value : values) {
    least = std::fmin(least, value / 2);
    greatest = std::fmax(greatest, value / 2);
  }
  // Black is the last colour of the palette, and the first grey.
  const bool is_grey = format == PictureFormat::pgm;
  std::string shades;
  for (const double value : values) {
    const double share = greatest > least ? (value / 2 - least) / (greatest - least) : 0;
    shades += byte_of(std::isnan(value) ? (is_grey ? 0 : 255) : std::round(254 * share) + (is_grey ? 1 : 0));
  }
  return shaded_picture(shades, width, format);
}

std::string colour_picture_of(std::span<const double> channels, uint64_t width, PictureFormat format) {
  std::string pixels;
  for (const double channel : channels) pixels += byte_of(std::round(255 * channel));
  return format == PictureFormat::png ? png_of(pixels, "", width) : netpbm_of(pixels, width, format);
}

}  // namespace clsweep
