// Gives each argument of a user's kernel its value, for one case.
#pragma once

#include <memory>

#include "user_kernel/expression.hpp"
#include "user_kernel/npy.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// Reads each .npy file once.
class NpyFiles {
 public:
  const NpyArray& at(const std::string& path);

  // The file's numbers as a buffer of `format` holds them. With `convert` false they keep their own type.
  std::shared_ptr<const Numbers> for_buffer(const std::string& path, const VectorType& format, bool convert);

 private:
  std::map<std::string, NpyArray> files_;
  std::map<std::string, std::shared_ptr<const Numbers>> buffers_;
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

 private:
  [[nodiscard]] Variables variables() const;
  [[nodiscard]] Scalar scalar(const Parameter& parameter) const;
  [[nodiscard]] Array buffer(const Parameter& parameter, uint32_t position) const;
  [[nodiscard]] uint64_t length(const Parameter& parameter, uint64_t otherwise) const;
};

}  // namespace clsweep
