#include "platform/files.hpp"

#include <sys/file.h>

#include <cstring>

#include "model/text.hpp"

namespace clsweep {

std::string error_text(int status) { return std::strerror(-status); }

// Some network file systems have no locks, which is no reason to refuse.
bool is_locked_by_another(int descriptor) {
  return flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

const bool has_dev_stdin = true;
const char* const not_in_file_names = "";
const char* const temporary_variable = "TMPDIR";

std::filesystem::path whole_path(const std::filesystem::path& path) {
  const std::filesystem::path absolute = std::filesystem::absolute(path);
  std::error_code error;
  const std::filesystem::path resolved = std::filesystem::weakly_canonical(absolute, error);
  return error ? absolute : resolved;
}

std::filesystem::path temporary_place() {
  const char* chosen = std::getenv(temporary_variable);
  return std::filesystem::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
}

// Through a link with a plain name, since drivers disagree on how to quote a folder with spaces.
IncludeFolder::IncludeFolder(const std::filesystem::path& file) {
  const std::string place = temporary_place();
  const std::filesystem::path link =
      links_.emplace(shell_quote(place) == place ? place : "/tmp").path() / "source";
  std::filesystem::create_directory_symlink(std::filesystem::absolute(file).parent_path(), link);
  options_ = "-I " + link.string();
}

}  // namespace clsweep
