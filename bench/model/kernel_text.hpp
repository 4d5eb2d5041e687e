// What can be read from the text of OpenCL C.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clsweep {

// The functions that tell a work-item where it is, in the dimension that they are given.
inline constexpr std::array id_functions = {"get_global_id", "get_group_id", "get_local_id"};

// The lines as a preprocessor sees them: joined where they end in a backslash, and without comments.
std::vector<std::string> logical_lines(std::string source);

// Words, literals and single signs.
std::vector<std::string_view> c_tokens(std::string_view code);

// The dimensions in which a kernel, or a function that it calls, asks for an id. `code` has been
// preprocessed. Empty if there are none, or if a dimension is worked out as the kernel runs.
std::vector<uint64_t> dimensions_used(std::string_view code, const std::string& kernel);

// Whether a pointer is declared and assigned to, as in `out[i].x = 1`, and its name occurs in no other way.
// `code` has no comments.
bool is_only_assigned_to(std::string_view code, std::string_view pointer);

}  // namespace clsweep
