// Filled in by the build.
#pragma once

#include <string_view>

namespace clsweep::build_info {

extern const std::string_view version;
extern const std::string_view compiler;
extern const std::string_view flags;
extern const std::string_view build_type;

// Where the scripts and the results collection are installed, from the folder of the installed program.
extern const std::string_view data_from_program;

}  // namespace clsweep::build_info
