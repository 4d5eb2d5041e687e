// Gives each argument of a user's kernel its value, for one case.
#pragma once

#include <set>

#include "user_kernel/npy.hpp"
#include "user_kernel/values.hpp"

namespace clsweep {

// Opens and checks each file once.
class NpyFiles {
 public:
  const NpyFile& at(const std::string& path, Type raw_type);

  // As the contents of a buffer. Throws a UsageError if they do not fit it.
  Numbers contents(const std::string& path, const VectorType& format);

  // As a buffer's right answer, in the file's own type.
  Numbers answer(const std::string& path, const VectorType& format);

 private:
  std::map<std::pair<std::string, Type>, NpyFile> files_;
  std::set<std::tuple<std::string, Type, uint64_t>> fitting_;
};

// "a (global const float*), n (int)"
std::string parameters_text(const Signature& signature);

struct Binder {
  const UserKernel& user;
  const Signature& signature;
  const Request& request;
  NpyFiles& files;

  // Outputs come without their judge. Throws a UsageError that names the argument and the fix.
  [[nodiscard]] Argument bind(const Parameter& parameter, uint32_t position) const;
  [[nodiscard]] VectorType format_of(const Parameter& parameter) const;

  // "'want.npy' gives out its 128 elements, and the range has 256 work-items."
  [[nodiscard]] std::string length_text(const Parameter& parameter, const Array& array) const;

  // What --arg or --expect says of it.
  [[nodiscard]] GivenValue argument(const Parameter& parameter) const;
  [[nodiscard]] GivenValue expectation(const Parameter& parameter) const;

 private:
  [[nodiscard]] Variables variables() const;
  [[nodiscard]] Scalar scalar(const Parameter& parameter) const;
  [[nodiscard]] Array buffer(const Parameter& parameter, uint32_t position) const;
  [[nodiscard]] uint64_t length(const Parameter& parameter, uint64_t otherwise) const;
};

}  // namespace clsweep
