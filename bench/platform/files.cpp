#include "platform/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "model/errors.hpp"
#include "model/extent.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace fs = std::filesystem;
namespace {

// Writing to a link replaces what it points to, not the link.
fs::path target_of(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  return error ? fs::absolute(path) : resolved;
}

UsageError unreadable(const fs::path& path, std::string_view why) {
  return UsageError{fmt::format("cannot read '{}': {}", path.string(), why)};
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

std::string read_file(const fs::path& path, uint64_t max_bytes) {
  const auto refusal = [&](std::string_view why) { return unreadable(path, why); };
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.number(), &status) != 0) throw refusal(std::strerror(errno));
  std::string contents;
  std::array<char, 64 * KiB> piece{};
  const auto size = static_cast<uint64_t>(status.st_size);
  if (size <= max_bytes) contents.reserve(size);
  while (std::max<uint64_t>(size, contents.size()) <= max_bytes) {
    const ssize_t got = read(file.number(), piece.data(), piece.size());
    if (got == 0) return contents;
    if (got < 0) throw refusal(std::strerror(errno));
    contents.append(piece.data(), static_cast<size_t>(got));
  }
  throw refusal("it is larger than the limit of " + bytes_text(max_bytes));
}

InputFile::InputFile(fs::path path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status {};
  if (!file_ || fstat(file_.number(), &status) != 0) throw unreadable(path_, std::strerror(errno));
  if (!S_ISREG(status.st_mode)) throw unreadable(path_, "it is a folder, a pipe or a device, not a file");
  size_ = static_cast<uint64_t>(status.st_size);
}

void InputFile::read(uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t got = pread(file_.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (got <= 0) throw unreadable(path_, got == 0 ? "it was cut short while in use" : std::strerror(errno));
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
  const auto refusal = [&](std::string_view why) {
    return UsageError(fmt::format("cannot write '{}': {}; name another file", path.string(), why));
  };
  if (path.filename().empty()) throw refusal("it has no file name");
  const fs::path target = target_of(path);
  struct stat status {};
  if (stat(target.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode)) throw refusal("it is not a regular file");
    if (access(target.c_str(), W_OK) != 0) throw refusal(std::strerror(errno));
  } else if (errno != ENOENT) {
    throw refusal(std::strerror(errno));
  }
  // Permissions do not tell the whole story: try it.
  std::string trial = (target.parent_path() / ".clsweep-XXXXXX").string();
  if (!Descriptor(mkstemp(trial.data()))) throw refusal(std::strerror(errno));
  unlink(trial.c_str());
}

void replace_file(const fs::path& path, std::string_view contents) {
  const fs::path target = target_of(path);
  // A fixed name, so that the next run overwrites what a killed one left.
  const std::string temporary = target.string() + ".partial";
  unlink(temporary.c_str());
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (struct stat earlier{}; file && stat(target.c_str(), &earlier) == 0)
    fchmod(file.number(), earlier.st_mode);
  if (!file || !write_all(file.number(), contents) || fsync(file.number()) != 0 ||
      rename(temporary.c_str(), target.c_str()) != 0) {
    const std::string why = std::strerror(errno);
    unlink(temporary.c_str());
    throw std::runtime_error(fmt::format("cannot write '{}': {}", path.string(), why));
  }
  if (const Descriptor folder{open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC)})
    fsync(folder.number());
}

LockedFile::LockedFile(fs::path path, const std::string& refusal) : path_(std::move(path)) {
  // The process that held the lock may have removed the file between our opening and our locking it.
  for (struct stat status{}; !file_ || (fstat(file_.number(), &status) == 0 && status.st_nlink == 0);) {
    file_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!file_) {
      throw UsageError(
          fmt::format("cannot write '{}': {}; name another file", path_.string(), std::strerror(errno)));
    }
    // Some network file systems have no locks, which is no reason to refuse.
    if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) throw UsageError(refusal);
  }
}

LockedFile::~LockedFile() {
  if (struct stat status{}; fstat(file_.number(), &status) == 0 && status.st_size == 0) remove();
}

void LockedFile::append(std::string_view text) const {
  if (!write_all(file_.number(), text)) throw std::system_error(errno, std::generic_category());
}

void LockedFile::sync() const { fdatasync(file_.number()); }

void LockedFile::remove() const {
  if (struct stat status{}; fstat(file_.number(), &status) == 0 && status.st_nlink > 0) unlink(path_.c_str());
}

ScratchFolder::ScratchFolder(bool plain_name) {
  const char* chosen = std::getenv("TMPDIR");
  std::string folder = fs::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
  if (plain_name && shell_quote(folder) != folder) folder = "/tmp";
  std::string name = fs::path(folder) / "clsweep-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw UsageError(fmt::format("cannot use '{}' for temporary files: {}; set TMPDIR to a writable folder{}",
                                 folder, std::strerror(errno),
                                 plain_name ? " without spaces in its name" : ""));
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace clsweep
