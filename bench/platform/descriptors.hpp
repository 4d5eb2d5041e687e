// Open files by number, through libuv. A status is zero or more, or one of libuv's negative error codes.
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
  // A negative number is the status of a call that failed.
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const std::filesystem::path& path, int flags);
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

// Returns how many bytes came, or a status. Without an offset it goes on from the last read.
int read_some(int descriptor, std::span<std::byte> bytes, int64_t offset = -1);

int write_all(int descriptor, std::string_view bytes);

// Each system has its own of these.

std::string error_text(int status);

// Whether another process holds the file's lock. If not, this one does from now on.
bool is_locked_by_another(int descriptor);

}  // namespace clsweep
