#pragma once

#include <filesystem>

#include "cli/build_info.hpp"
#include "platform/machine.hpp"

namespace clsweep {

// A file that comes with the program: beside it in a build folder or a wheel, else where `cmake --install`
// puts it, wherever that has moved.
inline std::filesystem::path installed_path(const std::filesystem::path& name) {
  const std::filesystem::path folder = machine::own_executable().parent_path();
  const bool is_beside = std::filesystem::exists(folder / name);
  return is_beside ? folder / name : (folder / build_info::data_from_program / name).lexically_normal();
}

}  // namespace clsweep
