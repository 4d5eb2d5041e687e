// A user's kernel as the driver describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/extent.hpp"

namespace clsweep {

struct Parameter {
  std::string name;
  std::string type;  // an OpenCL C scalar or vector type, typedefs resolved; for a pointer, what it points to
  std::string space;  // global, constant, local, or private for a value
  bool is_const = false;

  [[nodiscard]] bool is_buffer() const { return space == "global" || space == "constant"; }
  [[nodiscard]] bool is_writable() const { return space == "global" && !is_const; }
};

struct Signature {
  std::string kernel;
  std::vector<Parameter> parameters;
  Extent required_local;
  std::optional<std::string> failure;  // why there is no signature, with the build log
};

}  // namespace clsweep
