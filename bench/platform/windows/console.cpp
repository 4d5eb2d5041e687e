#include "platform/console.hpp"

#include "platform/descriptors.hpp"
#include "platform/terminal.hpp"
#include "platform/windows/native.hpp"

namespace clsweep {
namespace {

std::optional<DWORD> console_mode(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(uv_get_osfhandle(descriptor), &mode) != 0 ? std::optional(mode) : std::nullopt;
}

}  // namespace

bool console::takes_escapes(int descriptor) {
  const std::optional<DWORD> mode = console_mode(descriptor);
  return mode &&
         SetConsoleMode(uv_get_osfhandle(descriptor), *mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::optional<size_t> console::columns(int descriptor) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(uv_get_osfhandle(descriptor), &screen) == 0) return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

// A console would read bytes in its own code page.
int console::write(int descriptor, std::string_view text) {
  if (!console_mode(descriptor)) {
    const int status = write_all(descriptor, text);
    return status == UV_EOF ? UV_EPIPE : status;
  }
  const std::wstring wide = wide_text(text);
  DWORD written = 0;
  const auto size = static_cast<DWORD>(wide.size());
  return WriteConsoleW(uv_get_osfhandle(descriptor), wide.data(), size, &written, nullptr) != 0 ? 0 : UV_EIO;
}

size_t character_width(char32_t code) {
  constexpr char32_t first_combining_mark = 0x300;
  if (code < first_combining_mark) return 1;
  const bool is_hangul = code >= 0xAC00 && code <= 0xD7A3;
  if (is_hangul || code > 0xFFFF) return 2;  // beyond that are emoji and rare ideographs
  const auto letter = static_cast<wchar_t>(code);
  WORD kind = 0;
  GetStringTypeW(CT_CTYPE3, &letter, 1, &kind);
  if ((kind & C3_NONSPACING) != 0 && (kind & C3_ALPHA) == 0) return 0;
  const bool is_east_asian = (kind & (C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA)) != 0;
  return is_east_asian && (kind & C3_HALFWIDTH) == 0 ? 2 : 1;
}

}  // namespace clsweep
