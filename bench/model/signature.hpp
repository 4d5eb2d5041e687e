// A user's kernel as the driver describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/extent.hpp"

namespace clsweep {

// A scalar or vector type, in NumPy's terms.
struct NumberFormat {
  char kind = 'f';  // f, i or u
  uint64_t bytes = 4;
  uint64_t lanes = 1;

  // A vector of 3 takes the room of 4.
  [[nodiscard]] uint64_t stored_lanes() const { return lanes == 3 ? 4 : lanes; }
};

// For a name such as "uint4". Nothing for any other kind of type.
std::optional<NumberFormat> number_format(std::string_view opencl_type);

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
