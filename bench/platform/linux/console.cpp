#include "platform/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <clocale>
#include <cwchar>

#include "platform/descriptors.hpp"
#include "platform/terminal.hpp"

namespace clsweep {

bool console::takes_escapes(int descriptor) { return isatty(descriptor) != 0; }

std::optional<size_t> console::columns(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

int console::write(int descriptor, std::string_view text) { return write_all(descriptor, text); }

size_t character_width(char32_t code) {
  constexpr char32_t first_combining_mark = 0x300;
  if (code < first_combining_mark) return 1;
  // The output is UTF-8 whatever the user's locale is.
  static auto* const unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const before = uselocale(unicode);
  const int width = wcwidth(static_cast<wchar_t>(code));
  uselocale(before);
  return width < 0 ? 2 : static_cast<size_t>(width);
}

}  // namespace clsweep
