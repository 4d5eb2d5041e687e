// The shape and format of an image argument, and samplers.
#pragma once

#include "user_kernel/npy.hpp"
#include "user_kernel/values.hpp"

namespace clsweep {

// The kinds of values, as in TypeInfo, that the kernel reads from the image or writes to it. Nothing if the
// source does not tell.
std::optional<std::string> pixel_kinds(const Signature& signature, const Parameter& image);

struct ImageChoice {
  Type type = Type::f32;  // of a channel
  Image image;
};

struct ImageChooser {
  const Signature& signature;
  const Parameter& parameter;
  const Extent& size;                 // of the problem
  std::optional<GivenValue> length;   // which may state the shape and the format
  std::vector<const NpyFile*> files;  // of --arg and --expect, unless they are raw

  // Throws a UsageError if the choice is open, or does not suit the kernel or a file.
  [[nodiscard]] ImageChoice choose() const;
};

// From words such as "linear,repeat,normalized" or "CLK_FILTER_LINEAR|CLK_ADDRESS_CLAMP".
Sampler sampler_from(const GivenValue& given);

}  // namespace clsweep
