#pragma once

#include <map>
#include <set>

#include "model/signature.hpp"
#include "user_kernel/npy.hpp"

namespace clsweep {

// Opens and checks each file once.
class NpyFiles {
 public:
  const NpyFile& at(const std::string& path, Type raw_type);

  // As the contents of a buffer. Throws a UsageError if they do not fit it.
  Numbers contents(const std::string& path, const VectorType& format);

  // As a buffer's right answer, in the file's own type.
  Numbers answer(const std::string& path, const VectorType& format);

  // As the contents of structs, or their right answer. Throws a UsageError if they do not fit the members.
  Numbers records(const std::string& path, const Parameter& parameter);

  // How the file lays out the parameter's elements. Empty if that cannot be told.
  Extent shape(const std::string& path, const Parameter& parameter);

 private:
  std::map<std::pair<std::string, std::string>, Numbers> records_;
  std::map<std::pair<std::string, Type>, NpyFile> files_;
  std::set<std::tuple<std::string, Type, uint64_t>> fitting_;
};

}  // namespace clsweep
