#pragma once

#include "backends/executor.hpp"
#include "backends/opencl/image.hpp"
#include "platform/pages.hpp"

namespace clsweep::opencl {

// A buffer's memory, mapped into the host for as long as this lives.
class Mapping {
 public:
  Mapping(const cl::CommandQueue& queue, cl::Buffer buffer, cl_map_flags flags, uint64_t bytes);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

  // Unmaps and waits. Unlike the destructor it reports failure.
  void finish();

 private:
  const cl::CommandQueue& queue_;
  cl::Buffer buffer_;
  std::span<std::byte> bytes_;
};

// Pinned memory through which a device with memory of its own is filled and checked. Made at first use.
using Staging = std::unique_ptr<Mapping>;

// The device's copies of the arrays, by name, and the host's copies of those that are transferred.
class Buffers {
 public:
  Buffers(Session& session, Staging& staging) : session_(session), staging_(staging) {}

  // What a kernel sees: the buffer from its first element on. Allocates and fills it at first use.
  const cl::Buffer& elements(const Array& array) { return slot(array).elements; }

  // What it sees in place of that, if the array is an image.
  const DeviceImage& image(const Array& array);

  std::span<std::byte> host_copy(const Array& array, bool pinned);

  void restore(const Array& array);
  // Gives an array that a kernel updates in place its first contents again, from a copy on the device.
  void rewind(const Array& array);

  void poison(const Array& array) { write(slot(array), array, true); }
  void read(const Array& array, const PieceVisitor& visit);

 private:
  // What must be the same for two arrays to share a slot, of which the shorter uses the start.
  using Purpose = std::tuple<std::string, Access, uint64_t, bool, uint64_t>;

  struct Slot {
    uint64_t bytes = 0;
    Purpose purpose;
    Pages pages;  // behind a CPU's buffer, which must go first
    cl::Buffer whole;
    cl::Buffer elements;
    cl::Buffer pristine;
    Pages pageable;
    std::unique_ptr<Mapping> pinned;
  };

  Slot& slot(const Array& array);
  void write(const Slot& slot, const Array& array, bool only_poison);
  void confirm_poison(const Slot& slot, uint64_t bytes) const;
  [[nodiscard]] std::unique_ptr<Mapping> pinned_memory(uint64_t bytes) const;
  std::span<std::byte> staging(uint64_t wanted);

  Session& session_;
  Staging& staging_;
  std::map<std::tuple<std::string, Type>, Slot> slots_;
  std::map<std::tuple<std::string, Type>, DeviceImage> images_;
};

}  // namespace clsweep::opencl
