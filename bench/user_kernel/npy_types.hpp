// The types in a .npy file's header, which is a Python dictionary.
#pragma once

#include <string_view>

#include "user_kernel/npy.hpp"

namespace clsweep {

// For a code such as "<f4". A complex number counts as two. Nothing if OpenCL lacks the type.
std::optional<NpyField> field_of_code(std::string_view code);

// Takes the list of a structured array's fields from the front of `text`, and gives them to the header.
// Throws std::invalid_argument with the rest of a sentence that starts with the file's name.
void read_fields(std::string_view& text, NpyHeader& header);

}  // namespace clsweep
