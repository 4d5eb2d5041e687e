// Gives each argument of a user's kernel its value, for one case.
#pragma once

#include "user_kernel/npy_files.hpp"
#include "user_kernel/pixels.hpp"

namespace clsweep {

// Its type or, for an image, that of a pixel as it is stored: "uchar4".
std::string element_name(const Parameter& parameter, const VectorType& format);

// "a (global const float*), n (int)"
std::string parameters_text(const Signature& signature);

struct Binder {
  const UserKernel& user;
  const Signature& signature;
  const Request& request;
  NpyFiles& files;

  // Outputs come without their judge. Throws a UsageError that names the argument and the fix.
  [[nodiscard]] Argument bind(const Parameter& parameter, uint32_t position) const;
  // A pixel's for an image, and a byte's for a struct.
  [[nodiscard]] VectorType format_of(const Parameter& parameter) const;
  // How many of an Array's elements make one of the parameter's.
  [[nodiscard]] uint64_t stride_of(const Parameter& parameter) const;

  // "'want.npy' gives out its 128 elements, and the range has 256 work-items."
  [[nodiscard]] std::string length_text(const Parameter& parameter, const Array& array) const;

  // What --arg or --expect says of it.
  [[nodiscard]] GivenValue argument(const Parameter& parameter) const;
  [[nodiscard]] GivenValue expectation(const Parameter& parameter) const;

 private:
  [[nodiscard]] Variables variables() const;
  [[nodiscard]] Scalar scalar(const Parameter& parameter) const;
  [[nodiscard]] ImageChoice image_choice(const Parameter& parameter) const;
  [[nodiscard]] Sampler sampler(const Parameter& parameter) const;
  [[nodiscard]] Fill fill(const Parameter& parameter, const Array& array, uint32_t position) const;
  [[nodiscard]] Array image(const Parameter& parameter, uint32_t position) const;
  [[nodiscard]] Array buffer(const Parameter& parameter, uint32_t position) const;
  [[nodiscard]] uint64_t length(const Parameter& parameter, uint64_t otherwise) const;
};

}  // namespace clsweep
