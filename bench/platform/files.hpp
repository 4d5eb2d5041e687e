#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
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
  // With `plain_name` its path has no spaces or quotes, so that it can stand in a compiler's options.
  explicit ScratchFolder(bool plain_name = false);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace clsweep
