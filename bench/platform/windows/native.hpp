// Windows' own interface, and the text that it takes.
#pragma once

// clang-format off
#include <uv.h>  // includes windows.h after the sockets' headers, as those need
#include <winternl.h>
// clang-format on

#include <string>
#include <string_view>

namespace clsweep {

// Bytes that are not UTF-8 become U+FFFD.
inline std::wstring wide_text(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(static_cast<size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  return wide;
}

// Null if the library or the function is missing.
template <class Function>
Function* function_in(HMODULE library, const char* name) {
  const FARPROC found = library != nullptr ? GetProcAddress(library, name) : nullptr;
  return reinterpret_cast<Function*>(reinterpret_cast<void*>(found));
}

}  // namespace clsweep
