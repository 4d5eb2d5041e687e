#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "platform/descriptors.hpp"

namespace clsweep {

// Each system has its own of these.
extern const bool has_dev_stdin;
extern const char* const not_in_file_names;
extern const char* const temporary_variable;
std::filesystem::path temporary_place();

// Absolute, and the same for every spelling. A link gives what it points to, which is what writing replaces.
std::filesystem::path whole_path(const std::filesystem::path& path);

// Throws a UsageError that names the file and the cause. /dev/stdin is the standard input on every system.
std::string read_file(const std::filesystem::path& path, uint64_t max_bytes);

// A file that is read in pieces, by many threads at once. Throws as read_file does.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  [[nodiscard]] uint64_t size() const { return size_; }
  void read(uint64_t offset, std::span<std::byte> bytes) const;

  // The first bytes; fewer if the file is shorter.
  [[nodiscard]] std::string head(uint64_t bytes) const;

 private:
  std::filesystem::path path_;
  Descriptor file_;
  uint64_t size_ = 0;
};

// Throws a UsageError unless replace_file can be expected to work.
void require_writable(const std::filesystem::path& path);

// All or nothing, even if the power fails or the disk fills.
void replace_file(const std::filesystem::path& path, std::string_view contents);

// In the place of whatever file has that name.
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);

// A file that is only added to, by one process at a time. It is removed if it stays empty.
class LockedFile {
 public:
  // Throws a UsageError, which is `refusal` if another process holds the file.
  LockedFile(std::filesystem::path path, const std::string& refusal);
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  // Throws a std::runtime_error that holds only the cause.
  void append(std::string_view text) const;

  // Waits until the disk has everything.
  void sync() const;
  void remove() const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

// A new folder, removed with what it holds.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& within = temporary_place());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Compiler options that let #include find a file's folder, whatever its name, for as long as this lasts.
class IncludeFolder {
 public:
  explicit IncludeFolder(const std::filesystem::path& file);

  [[nodiscard]] const std::string& options() const { return options_; }

 private:
  std::optional<ScratchFolder> links_;
  std::string options_;
};

}  // namespace clsweep
