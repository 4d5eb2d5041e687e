#pragma once

#include <memory>

#include "backends/opencl/session.hpp"

namespace clsweep::opencl {

inline cl_mem_flags flags_of(Access access) {
  if (access == Access::read_write) return CL_MEM_READ_WRITE;
  return access == Access::write ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
}

// Throws a CaseFailure if the device lacks the image's format or size, or that kind of access to it.
void require_image_support(const Session& session, const Array& array);

// The device's copy of an array that is an image.
class DeviceImage {
 public:
  DeviceImage(const Session& session, const Array& array);

  [[nodiscard]] bool holds(const Array& array) const;
  [[nodiscard]] const cl::Image& image() const { return *image_; }

  // Gives an image that a kernel writes its first contents again.
  void rewind() const;
  void read(std::span<std::byte> pixels) const;

 private:
  const Session& session_;
  Image shape_;
  std::string origin_;
  std::shared_ptr<cl::Image> image_;
  std::shared_ptr<cl::Image> pristine_;
};

cl::Sampler make_sampler(const Session& session, const Sampler& sampler);

}  // namespace clsweep::opencl
