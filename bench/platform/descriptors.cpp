#include "platform/descriptors.hpp"

#include <algorithm>

#include "model/extent.hpp"
#include "platform/file_call.hpp"

namespace clsweep {
namespace {

// libuv counts in ints.
uv_buf_t buffer_at(const void* start, uint64_t bytes) {
  return uv_buf_init(static_cast<char*>(const_cast<void*>(start)),
                     static_cast<unsigned>(std::min(bytes, GiB)));
}

}  // namespace

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : number_(FileCall(uv_fs_open, path.string().c_str(), flags, 0666).status) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) FileCall(uv_fs_close, number_);
}

int read_some(int descriptor, std::span<std::byte> bytes, int64_t offset) {
  const uv_buf_t buffer = buffer_at(bytes.data(), bytes.size());
  int status = UV_EINTR;
  while (status == UV_EINTR) status = FileCall(uv_fs_read, descriptor, &buffer, 1, offset).status;
  return status;
}

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const uv_buf_t buffer = buffer_at(bytes.data(), bytes.size());
    const int written = FileCall(uv_fs_write, descriptor, &buffer, 1, -1).status;
    if (written < 0) return written;
    bytes.remove_prefix(static_cast<size_t>(written));
  }
  return 0;
}

}  // namespace clsweep
