#pragma once

#include "backends/opencl/session.hpp"

namespace clsweep::opencl {

// A read-only image with the contents of an input that has an `image_width`.
cl::Image2D make_image(const Session& session, const Array& array);

}  // namespace clsweep::opencl
