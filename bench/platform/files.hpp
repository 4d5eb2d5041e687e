#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace clsweep {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// Returns false, with errno set, if not all of it could be written.
bool write_all(int descriptor, std::string_view bytes);

// Throws a UsageError that names the file and the cause.
std::string read_file(const std::filesystem::path& path, uint64_t max_bytes);

// Throws a UsageError unless replace_file can be expected to work.
void require_writable(const std::filesystem::path& path);

// All or nothing, even if the power fails or the disk fills.
void replace_file(const std::filesystem::path& path, std::string_view contents);

// A file that is only added to, by one process at a time. It is removed if it stays empty.
class LockedFile {
 public:
  // Throws a UsageError, which is `refusal` if another process holds the file.
  LockedFile(std::filesystem::path path, const std::string& refusal);
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  // Throws std::system_error.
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
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace clsweep
