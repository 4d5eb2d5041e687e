#include "model/text.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace clsweep {
namespace {

constexpr std::string_view spaces = " \t\r\n";

template <class Number, class... Base>
std::optional<Number> whole_number(std::string_view text, Base... base) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base...);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

bool is_control(uint32_t code) {
  const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders;
}

// The length of the drive and the folders that the text starts with. A user's name among them may hold
// spaces.
size_t windows_folders(std::string_view text) {
  if (text.size() < 3 || std::isalpha(static_cast<unsigned char>(text[0])) == 0 ||
      !(text.substr(1, 2) == ":/" || text.substr(1, 2) == ":\\"))
    return 0;
  const std::string_view path = text.substr(0, text.find_first_of(":\"'<>|\r\n", 2));
  return path.substr(0, path.find(" -")).find_last_of("/\\") + 1;
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string trim(std::string_view text) {
  const size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(spaces) - first + 1));
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t done = 0;
  for (size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  text = result.append(text, done);
}

std::optional<std::string> as_utf8(std::string bytes) {
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (!big_endian && !bytes.starts_with("\xFF\xFE")) return bytes;
  std::u16string units;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const auto byte = [&](bool first) { return static_cast<unsigned char>(bytes[first ? at : at + 1]); };
    units += static_cast<char16_t>(byte(big_endian) << 8 | byte(!big_endian));
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    return std::nullopt;
  }
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (size_t start = 0; start <= text.size();) {
    const size_t stop = std::min(text.find(separator, start), text.size());
    pieces.push_back(trim(text.substr(start, stop - start)));
    start = stop + 1;
  }
  return pieces;
}

std::optional<uint64_t> to_unsigned(std::string_view text, int base) {
  return whole_number<uint64_t>(text, base);
}

std::optional<double> to_double(std::string_view text) {
  const auto value = whole_number<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string printable(std::string_view text, bool keep_newlines) {
  std::string result;
  for (const char32_t code : utf8::utf8to32(utf8::replace_invalid(std::string(text)))) {
    utf8::append(is_control(code) && !(keep_newlines && code == '\n') ? U' ' : code, result);
  }
  return trim(result);
}

std::string without_paths(std::string_view text) {
  constexpr std::string_view breaks = " \t\r\n\"'()=<>";
  std::string result;
  while (!text.empty()) {
    const size_t root = text.starts_with("-I") ? 2 : 0;
    if (const size_t folders = windows_folders(text.substr(root)); folders > 0) {
      result += text.substr(0, root);
      text.remove_prefix(root + folders);
      continue;
    }
    const size_t length = std::max<size_t>(std::min(text.find_first_of(breaks), text.size()), 1);
    const std::string_view word = text.substr(0, length);
    const size_t last = word.rfind('/');
    const bool is_path = word.substr(root).starts_with('/') && last > root + 1;
    result += is_path ? fmt::format("{}{}", word.substr(0, root), word.substr(last + 1)) : std::string(word);
    text.remove_prefix(length);
  }
  return result;
}

std::string shell_quote(std::string_view word) {
  constexpr std::string_view safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:^";
  if (!word.empty() && word.find_first_not_of(safe) == std::string_view::npos) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string bytes_text(uint64_t bytes) {
  constexpr std::array units = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  size_t unit = 0;
  for (; value >= 1024; ++unit) value /= 1024;
  return fmt::format("{:.{}f} {}", value, value == std::floor(value) ? 0 : 1, units[unit]);
}

std::string seconds_text(double seconds) {
  if (seconds >= 1) return significant(seconds, 3) + " s";
  if (seconds >= 1e-3) return significant(seconds * 1e3, 3) + " ms";
  if (seconds >= 1e-6) return significant(seconds * 1e6, 3) + " µs";
  return significant(seconds * 1e9, 3) + " ns";
}

std::string significant(double value, int digits) {
  const double rounded = to_double(fmt::format("{:.{}e}", value, digits - 1)).value_or(0);
  if (rounded == 0) return "0";
  const int exponent = static_cast<int>(std::floor(std::log10(std::abs(rounded))));
  return fmt::format("{:.{}f}", rounded, std::max(0, digits - 1 - exponent));
}

}  // namespace clsweep
