#pragma once

#include <memory>
#include <span>

#include "model/extent.hpp"
#include "platform/machine.hpp"

namespace clsweep {

// Memory that starts on a page and that nothing has touched yet.
class Pages {
 public:
  Pages() = default;
  explicit Pages(uint64_t bytes) : size_(static_cast<size_t>(bytes)) {
    const size_t alignment = bytes >= MiB ? 2 * MiB : 4 * KiB;
    const auto whole = static_cast<size_t>(ceil_div(bytes, alignment) * alignment);
    memory_.reset(static_cast<std::byte*>(machine::allocate_pages(whole, alignment)));
    if (!memory_) throw std::bad_alloc();
  }

  [[nodiscard]] std::span<std::byte> bytes() const { return {memory_.get(), size_}; }

 private:
  struct Free {
    void operator()(std::byte* memory) const { machine::free_pages(memory); }
  };
  std::unique_ptr<std::byte, Free> memory_;
  size_t size_ = 0;
};

}  // namespace clsweep
