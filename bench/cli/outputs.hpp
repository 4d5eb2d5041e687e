// An output replaces only a file of its own kind, so that a slip of the hand costs no input and no result.
#pragma once

#include <filesystem>
#include <string>

namespace clsweep {

enum class Output { result, benchmark_rows, picture_or_grid, winner };

// A file of the kind `winner` begins with this: in a comment, or as its member "saved_by".
constexpr std::string_view winner_mark = "clsweep tune --save";

// "-" and the system's names for it.
bool is_stdout(const std::string& name);

// Throws a UsageError unless the file can be written, and is new, empty or of this kind.
void require_replaceable(const std::filesystem::path& path, Output kind);

}  // namespace clsweep
