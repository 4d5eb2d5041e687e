// A tuning run in the Auto-Tuning Association's T4 format, as docs/tune-formats.md describes it.
#pragma once

#include <filesystem>
#include <string>

#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// Whether the file begins as one of T4 results does, whichever tuner wrote it.
bool is_t4_file(const std::filesystem::path& path);

// Throws a UsageError unless the file can be written, and is new, empty or T4.
void require_t4_place(const std::string& path);

// Returns a line for the summary.
std::string write_t4(const std::string& path, const UserKernel& user, const Run& run);

}  // namespace clsweep
