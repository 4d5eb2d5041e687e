#include "platform/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "platform/windows/native.hpp"

namespace clsweep {

std::string error_text(int status) {
  // libuv's name for both a missing right and a file that another program holds.
  if (status == UV_EPERM || status == UV_EBUSY) return "access is denied, or another program has it open";
  return status == UV_EISDIR ? "it is a folder" : uv_strerror(status);
}

// Nobody can read a locked byte, so this one lies far beyond the file's end.
bool is_locked_by_another(int descriptor) {
  OVERLAPPED place{};
  place.OffsetHigh = 1U << 30;
  const DWORD how = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
  return LockFileEx(uv_get_osfhandle(descriptor), how, 0, 1, 0, &place) == 0 &&
         GetLastError() == ERROR_LOCK_VIOLATION;
}

const bool has_dev_stdin = false;
const char* const not_in_file_names = R"(<>:"|?*)";
const char* const temporary_variable = "TMP";

// Not through std::filesystem, which takes \\server\share for a folder of the current drive.
std::filesystem::path whole_path(const std::filesystem::path& path) {
  std::wstring whole(UNICODE_STRING_MAX_CHARS, L'\0');
  const DWORD length = GetFullPathNameW(path.c_str(), UNICODE_STRING_MAX_CHARS, whole.data(), nullptr);
  return length > 0 ? whole.substr(0, length) : path.native();
}

std::filesystem::path temporary_place() {
  std::array<wchar_t, MAX_PATH + 1> place{};
  GetTempPathW(place.size(), place.data());
  return place.data();
}

// A link needs special rights, so the folder goes in quotes if it must. The relative name is for a driver
// behind Wine, which knows no drive letters.
IncludeFolder::IncludeFolder(const std::filesystem::path& file) {
  const std::filesystem::path whole = whole_path(file).parent_path();
  for (const auto& name : {whole, whole.lexically_relative(std::filesystem::current_path())}) {
    std::string text = name.string();
    std::replace(text.begin(), text.end(), '\\', '/');
    const char* quote = text.find(' ') != std::string::npos ? "\"" : "";
    if (!text.empty()) options_ += fmt::format("{0}-I {1}{2}{1}", options_.empty() ? "" : " ", quote, text);
  }
}

}  // namespace clsweep
