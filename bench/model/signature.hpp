// A user's kernel as the driver describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/extent.hpp"

namespace clsweep {

// PoCL puts _cl_ before a name that one of OpenCL's own functions has, such as `step`.
inline std::string as_written(const std::string& name) {
  return name.starts_with("_cl_") ? name.substr(4) : name;
}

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
  // Those in which it asks for a work-item's or a group's id, from 0. Empty if that cannot be told.
  std::vector<uint64_t> dimensions;
  uint64_t digest = 0;                 // of the source with the files that it includes
  std::optional<std::string> failure;  // why there is no signature, with the build log
};

}  // namespace clsweep
