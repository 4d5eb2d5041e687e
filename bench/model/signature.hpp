// A user's kernel as the driver describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/extent.hpp"
#include "model/types.hpp"

namespace clsweep {

// PoCL puts _cl_ before a name that one of OpenCL's own functions has, such as `step`.
inline std::string as_written(const std::string& name) {
  return name.starts_with("_cl_") ? name.substr(4) : name;
}

// A scalar or vector in a struct, or an array of them.
struct Member {
  std::string name;  // with the way to it through inner structs, as in "corners[2].x"
  Type type = Type::f32;
  uint64_t lanes = 1;
  uint64_t count = 1;  // of an array's elements
  uint64_t offset = 0;

  [[nodiscard]] VectorType format() const { return {type, lanes}; }
  [[nodiscard]] uint64_t scalars() const { return count * lanes; }

  // Where one of those lies in the struct.
  [[nodiscard]] uint64_t offset_of(uint64_t scalar) const {
    return offset + scalar / lanes * format().bytes() + scalar % lanes * size_of(type);
  }
};

struct Parameter {
  std::string name;
  std::string type;   // typedefs are resolved, except those of structs; for a pointer, what it points to
  std::string space;  // global (for an image too), constant, local, or private for a value
  bool is_const = false;
  bool is_write_only = false;  // of an image

  // Of a struct, as the device lays it out.
  uint64_t struct_bytes = 0;
  std::vector<Member> members;

  // What may be called on an image, as in "blur:read_imagef". With no name in front, in any kernel.
  std::vector<std::string> image_functions;

  std::string obstacle;  // why its type cannot be given, such as "it has a union"

  // Images count too.
  [[nodiscard]] bool is_buffer() const { return space == "global" || space == "constant"; }
  [[nodiscard]] bool is_writable() const { return space == "global" && !is_const; }
  [[nodiscard]] bool is_struct() const { return !members.empty(); }
  [[nodiscard]] bool is_image() const { return type == "image2d_t" || type == "image3d_t"; }
  [[nodiscard]] bool is_sampler() const { return type == "sampler_t"; }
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
