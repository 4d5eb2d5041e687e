// What preprocessed OpenCL C says of its types and its images. Drivers tell neither.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clsweep::opencl {

struct Declared;
using StructBody = std::vector<Declared>;

// A member of a struct, or a typedef, with the typedefs in its own type followed.
struct Declared {
  std::string name;
  std::string type;  // as in "unsigned int" or "struct point"
  std::shared_ptr<const StructBody> body;
  size_t dimensions = 0;  // of an array
  std::string obstacle;   // "a pointer", "a union" or "a bit-field"
};

// By a typedef's name, or by "struct TAG". Each one's `name` is that key.
std::map<std::string, Declared> declared_types(std::string_view code);

// The built-in functions that get the image parameter, directly or through other functions. Each comes as
// "KERNEL:FUNCTION", for every kernel with a parameter of that name, and so does "KERNEL:" alone.
std::vector<std::string> functions_given(std::string_view code, const std::string& parameter);

}  // namespace clsweep::opencl
