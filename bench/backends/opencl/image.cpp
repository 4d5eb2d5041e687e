#include "backends/opencl/image.hpp"

#include "model/contents.hpp"

namespace clsweep::opencl {
namespace {

// Every device with images has these formats.
cl::ImageFormat format_of(const Array& array) {
  static const std::map<Type, cl_channel_type> channels = {
      {Type::f32, CL_FLOAT},          {Type::f16, CL_HALF_FLOAT},    {Type::i8, CL_SIGNED_INT8},
      {Type::i16, CL_SIGNED_INT16},   {Type::i32, CL_SIGNED_INT32},  {Type::u8, CL_UNSIGNED_INT8},
      {Type::u16, CL_UNSIGNED_INT16}, {Type::u32, CL_UNSIGNED_INT32}};
  if (array.is_output() || !channels.contains(array.type))
    throw std::logic_error("An image must be an input whose elements have at most 32 bits.");
  return {CL_RGBA, channels.at(array.type)};
}

}  // namespace

cl::Image2D make_image(const Session& session, const Array& array) {
  const auto width = static_cast<size_t>(array.image_width);
  const size_t row_bytes = width * 4 * size_of(array.type);
  const auto height = static_cast<size_t>(array.data_bytes() / row_bytes);
  cl::Image2D image(session.context, CL_MEM_READ_ONLY, format_of(array), width, height);
  // An even number of rows at a time, so that every piece starts at a multiple of 8 bytes.
  const size_t band = std::min<size_t>(2 * ceil_div(session.helper_bytes() / 2, row_bytes), height);
  std::vector<std::byte> memory(band * row_bytes);
  for (size_t top = 0; top < height; top += band) {
    const size_t rows = std::min(band, height - top);
    write_initial_in_parallel(array, array.front_guard_bytes + uint64_t{top} * row_bytes,
                              std::span(memory).first(rows * row_bytes));
    session.queue.enqueueWriteImage(image, CL_TRUE, {0, top, 0}, {width, rows, 1}, 0, 0, memory.data());
  }
  session.queue.finish();
  return image;
}

}  // namespace clsweep::opencl
