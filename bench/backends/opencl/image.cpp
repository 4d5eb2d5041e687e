#include "backends/opencl/image.hpp"

#include <fmt/format.h>

#include "backends/opencl/description.hpp"
#include "model/contents.hpp"

namespace clsweep::opencl {
namespace {

using Region = std::array<size_t, 3>;

// OpenCL 2.0's flag for the formats that one kernel can both read and write.
constexpr cl_mem_flags kernel_read_and_write = 1U << 12U;

Region region_of(const Image& image) {
  Region region = {1, 1, 1};
  std::copy(image.size.begin(), image.size.end(), region.begin());
  return region;
}

cl::ImageFormat format_of(const Array& array) {
  static const std::map<Type, cl_channel_type> plain = {
      {Type::f32, CL_FLOAT},          {Type::f16, CL_HALF_FLOAT},    {Type::i8, CL_SIGNED_INT8},
      {Type::i16, CL_SIGNED_INT16},   {Type::i32, CL_SIGNED_INT32},  {Type::u8, CL_UNSIGNED_INT8},
      {Type::u16, CL_UNSIGNED_INT16}, {Type::u32, CL_UNSIGNED_INT32}};
  static const std::map<Type, cl_channel_type> normalized = {{Type::i8, CL_SNORM_INT8},
                                                             {Type::i16, CL_SNORM_INT16},
                                                             {Type::u8, CL_UNORM_INT8},
                                                             {Type::u16, CL_UNORM_INT16}};
  static const std::map<uint64_t, cl_channel_order> orders = {{1, CL_R}, {2, CL_RG}, {4, CL_RGBA}};
  return {orders.at(array.image->channels), (array.image->normalized ? normalized : plain).at(array.type)};
}

std::shared_ptr<cl::Image> allocate_image(const Session& session, const Array& array) {
  const auto [width, height, depth] = region_of(*array.image);
  const cl_mem_flags flags = flags_of(array.access);
  if (array.image->size.size() == 2)
    return std::make_shared<cl::Image2D>(session.context, flags, format_of(array), width, height);
  return std::make_shared<cl::Image3D>(session.context, flags, format_of(array), width, height, depth);
}

void fill_image(const Session& session, const Array& array, const cl::Image& image) {
  const auto [width, height, depth] = region_of(*array.image);
  const size_t row_bytes = width * array.image->channels * size_of(array.type);
  const size_t band = std::min<size_t>(ceil_div(session.helper_bytes(), row_bytes), height);
  std::vector<std::byte> memory(band * row_bytes);
  for (size_t slice = 0; slice < depth; ++slice) {
    for (size_t top = 0; top < height; top += band) {
      const size_t rows = std::min(band, height - top);
      write_initial_in_parallel(array, (uint64_t{slice} * height + top) * row_bytes,
                                std::span(memory).first(rows * row_bytes));
      session.queue.enqueueWriteImage(image, CL_TRUE, Region{0, top, slice}, Region{width, rows, 1}, 0, 0,
                                      memory.data());
    }
  }
  session.queue.finish();
}

void require_volume(const Session& session, const Array& array) {
  const Extent& size = array.image->size;
  const Extent most = {session.device.getInfo<CL_DEVICE_IMAGE3D_MAX_WIDTH>(),
                       session.device.getInfo<CL_DEVICE_IMAGE3D_MAX_HEIGHT>(),
                       session.device.getInfo<CL_DEVICE_IMAGE3D_MAX_DEPTH>()};
  if (!std::equal(size.begin(), size.end(), most.begin(), std::less_equal())) {
    throw TooLarge(fmt::format("An image of {} pixels does not fit in the device's limit of {}.",
                               extent_text(size), extent_text(most)));
  }
  if (size[2] < 2)
    throw Unsupported(fmt::format("{} is a 3D image, and needs a depth of 2 or more.", array.name));
  if (array.is_output() && !lists_extension(session.device, "cl_khr_3d_image_writes"))
    throw Unsupported("The device cannot write 3D images: it does not list cl_khr_3d_image_writes.");
}

}  // namespace

void require_image_support(const Session& session, const Array& array) {
  const Image& image = *array.image;
  const bool is_volume = image.size.size() == 3;
  if (is_volume) require_volume(session, array);
  const cl::ImageFormat wanted = format_of(array);
  const auto offers = [&](cl_mem_flags flags) {
    const cl_mem_object_type kind = is_volume ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    cl_uint count = 0;
    if (clGetSupportedImageFormats(session.context(), flags, kind, 0, nullptr, &count) != CL_SUCCESS ||
        count == 0)
      return false;
    std::vector<cl_image_format> formats(count);
    clGetSupportedImageFormats(session.context(), flags, kind, count, formats.data(), nullptr);
    return std::any_of(formats.begin(), formats.end(), [&](const cl_image_format& format) {
      return format.image_channel_order == wanted.image_channel_order &&
             format.image_channel_data_type == wanted.image_channel_data_type;
    });
  };
  if (offers(array.access == Access::read_write ? kernel_read_and_write : flags_of(array.access))) return;
  const char* use = array.access == Access::read_write ? "both read and write a"
                    : array.is_output()                ? "write a"
                                                       : "read a";
  throw Unsupported(fmt::format("The device cannot {} {}D image with {} channel{} of {}{}, as {} is.", use,
                                image.size.size(), image.channels, image.channels == 1 ? "" : "s",
                                image.normalized ? "normalized " : "", name_of(array.type), array.name));
}

DeviceImage::DeviceImage(const Session& session, const Array& array)
    : session_(session), shape_(*array.image), origin_(array.origin), image_(allocate_image(session, array)) {
  fill_image(session, array, *image_);
  if (!array.is_output()) return;
  pristine_ = allocate_image(session, array);
  fill_image(session, array, *pristine_);
}

bool DeviceImage::holds(const Array& array) const { return array.image == shape_ && array.origin == origin_; }

void DeviceImage::rewind() const {
  session_.queue.enqueueCopyImage(*pristine_, *image_, Region{}, Region{}, region_of(shape_));
  session_.queue.finish();
}

void DeviceImage::read(std::span<std::byte> pixels) const {
  session_.queue.enqueueReadImage(*image_, CL_TRUE, Region{}, region_of(shape_), 0, 0, pixels.data());
}

cl::Sampler make_sampler(const Session& session, const Sampler& sampler) {
  constexpr std::array<cl_addressing_mode, 5> modes = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                       CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                       CL_ADDRESS_MIRRORED_REPEAT};
  const cl_filter_mode filter = sampler.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
  return {session.context, static_cast<cl_bool>(sampler.normalized),
          modes.at(static_cast<size_t>(sampler.addressing)), filter};
}

}  // namespace clsweep::opencl
