#include "platform/files.hpp"

#include <fmt/format.h>

#include <array>
#include <thread>

#include "model/errors.hpp"
#include "model/extent.hpp"
#include "model/text.hpp"
#include "platform/file_call.hpp"

namespace clsweep {
namespace fs = std::filesystem;
namespace {

UsageError unreadable(const fs::path& path, std::string_view why) {
  return UsageError{fmt::format("cannot read '{}': {}", path.string(), why)};
}

UsageError unwritable(const fs::path& path, std::string_view why) {
  return UsageError{fmt::format("cannot write '{}': {}; name another file", path.string(), why)};
}

std::runtime_error failed_write(const fs::path& path, int status) {
  return std::runtime_error(fmt::format("cannot write '{}': {}", path.string(), error_text(status)));
}

void remove_name(const std::string& name) { FileCall(uv_fs_unlink, name.c_str()); }

bool was_removed(const Descriptor& file) {
  const FileCall stat(uv_fs_fstat, file.number());
  return !stat.failed() && stat.request.statbuf.st_nlink == 0;
}

// Windows replaces no file that is open, and a virus scanner opens each new one for a moment.
int rename_patiently(const std::string& from, const std::string& to) {
  constexpr int most_tries = 40;
  for (int tries = 1;; ++tries) {
    const int status = FileCall(uv_fs_rename, from.c_str(), to.c_str()).status;
    if ((status != UV_EPERM && status != UV_EBUSY) || tries == most_tries) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

int write_new_file(const std::string& name, std::string_view contents, const std::string& model) {
  const Descriptor file(name, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL);
  if (!file) return file.number();
  if (const FileCall earlier(uv_fs_stat, model.c_str()); !earlier.failed())
    FileCall(uv_fs_fchmod, file.number(), static_cast<int>(earlier.request.statbuf.st_mode));
  const int status = write_all(file.number(), contents);
  return status < 0 ? status : FileCall(uv_fs_fsync, file.number()).status;
}

}  // namespace

std::string read_file(const fs::path& path, uint64_t max_bytes) {
  const bool is_stdin = !has_dev_stdin && path == "/dev/stdin";
  const Descriptor file = is_stdin ? Descriptor() : Descriptor(path, UV_FS_O_RDONLY);
  if (!file && !is_stdin) throw unreadable(path, error_text(file.number()));
  const int number = is_stdin ? 0 : file.number();
  const uint64_t size = FileCall(uv_fs_fstat, number).request.statbuf.st_size;  // 0 for a pipe
  std::string contents;
  std::array<char, 64 * KiB> piece{};
  if (size <= max_bytes) contents.reserve(static_cast<size_t>(size));
  while (std::max<uint64_t>(size, contents.size()) <= max_bytes) {
    const int got = read_some(number, std::as_writable_bytes(std::span(piece)));
    if (got == 0) return contents;
    if (got < 0) throw unreadable(path, error_text(got));
    contents.append(piece.data(), static_cast<size_t>(got));
  }
  throw unreadable(path, "it is larger than the limit of " + bytes_text(max_bytes));
}

InputFile::InputFile(fs::path path)
    : path_(std::move(path)), file_(path_, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK) {
  if (!file_) throw unreadable(path_, error_text(file_.number()));
  const FileCall stat(uv_fs_fstat, file_.number());
  if (!stat.is_regular_file()) throw unreadable(path_, "it is a folder, a pipe or a device, not a file");
  size_ = stat.request.statbuf.st_size;
}

void InputFile::read(uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const int got = read_some(file_.number(), bytes, static_cast<int64_t>(offset));
    if (got <= 0) throw unreadable(path_, got == 0 ? "it was cut short while in use" : error_text(got));
    offset += static_cast<uint64_t>(got);
    bytes = bytes.subspan(static_cast<size_t>(got));
  }
}

std::string InputFile::head(uint64_t bytes) const {
  std::string text(std::min(bytes, size_), '\0');
  read(0, std::as_writable_bytes(std::span(text)));
  return text;
}

void require_writable(const fs::path& path) {
  const auto require = [&](const FileCall& call) {
    if (call.failed()) throw unwritable(path, error_text(call.status));
  };
  if (path.filename().empty()) throw unwritable(path, "it has no file name");
  if (path.filename().string().find_first_of(not_in_file_names) != std::string::npos)
    throw unwritable(path, fmt::format("a file's name may hold none of {}", not_in_file_names));
  const fs::path target = whole_path(path);
  if (const FileCall stat(uv_fs_stat, target.string().c_str()); stat.status != UV_ENOENT) {
    require(stat);
    if (!stat.is_regular_file()) throw unwritable(path, "it is not a regular file");
    require(FileCall(uv_fs_access, target.string().c_str(), W_OK));
  }
  // Permissions do not tell the whole story: try it.
  const FileCall trial(uv_fs_mkstemp, (target.parent_path() / ".clsweep-XXXXXX").string().c_str());
  require(trial);
  const Descriptor opened(trial.status);
  remove_name(trial.request.path);
}

void replace_file(const fs::path& path, std::string_view contents) {
  const fs::path target = whole_path(path);
  // A fixed name, so that the next run overwrites what a killed one left.
  const std::string temporary = target.string() + ".partial";
  remove_name(temporary);
  int status = write_new_file(temporary, contents, target.string());
  if (status >= 0) status = rename_patiently(temporary, target.string());
  if (status < 0) {
    remove_name(temporary);
    throw failed_write(path, status);
  }
  if (const Descriptor folder{target.parent_path(), UV_FS_O_RDONLY}) FileCall(uv_fs_fsync, folder.number());
}

void move_file(const fs::path& from, const fs::path& to) {
  if (const int status = rename_patiently(from.string(), to.string()); status < 0)
    throw failed_write(to, status);
}

LockedFile::LockedFile(fs::path path, const std::string& refusal) : path_(std::move(path)) {
  // The process that held the lock may have removed the file between our opening and our locking it.
  while (!file_ || was_removed(file_)) {
    file_ = Descriptor(path_, UV_FS_O_RDWR | UV_FS_O_CREAT | UV_FS_O_APPEND);
    if (!file_) throw unwritable(path_, error_text(file_.number()));
    if (is_locked_by_another(file_.number())) throw UsageError(refusal);
  }
}

LockedFile::~LockedFile() {
  if (const FileCall stat(uv_fs_fstat, file_.number()); !stat.failed() && stat.request.statbuf.st_size == 0)
    remove();
}

void LockedFile::append(std::string_view text) const {
  if (const int status = write_all(file_.number(), text); status < 0)
    throw std::runtime_error(error_text(status));
}

void LockedFile::sync() const { FileCall(uv_fs_fdatasync, file_.number()); }

void LockedFile::remove() const {
  if (!was_removed(file_)) remove_name(path_.string());
}

ScratchFolder::ScratchFolder(const fs::path& within) {
  const FileCall made(uv_fs_mkdtemp, (within / "clsweep-XXXXXX").string().c_str());
  if (made.failed()) {
    throw UsageError(fmt::format("cannot use '{}' for temporary files: {}; set {} to a writable folder",
                                 within.string(), error_text(made.status), temporary_variable));
  }
  path_ = made.request.path;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace clsweep
