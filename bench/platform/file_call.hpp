#pragma once

#include <uv.h>

namespace clsweep {

// One of libuv's file functions, called without a loop, so that any thread may use it.
struct FileCall {
  uv_fs_t request{};
  int status;

  template <class Function, class... Arguments>
  explicit FileCall(Function function, Arguments... arguments)
      : status(function(nullptr, &request, arguments..., nullptr)) {}
  FileCall(const FileCall&) = delete;
  FileCall& operator=(const FileCall&) = delete;
  ~FileCall() { uv_fs_req_cleanup(&request); }

  [[nodiscard]] bool failed() const { return status < 0; }
  [[nodiscard]] bool is_regular_file() const { return (request.statbuf.st_mode & S_IFMT) == S_IFREG; }
};

}  // namespace clsweep
