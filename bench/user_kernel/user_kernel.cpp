#include "user_kernel/user_kernel.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"

namespace clsweep {
namespace {

std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::u16string units;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const auto byte = [&](bool first) { return static_cast<unsigned char>(bytes[first ? at : at + 1]); };
    units += static_cast<char16_t>(byte(big_endian) << 8 | byte(!big_endian));
  }
  return utf8::utf16to8(units);
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t done = 0;
  for (size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  text = result.append(text, done);
}

}  // namespace

std::string UserKernel::source() const {
  std::string text = read_file(path, max_source_bytes);
  const auto refusal = [&] {
    return UsageError(fmt::format("'{}' is not text; give OpenCL C source, saved as UTF-8", path));
  };
  try {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
      text = from_utf16(text, text[0] == '\xFE');
  } catch (const utf8::exception&) {
    throw refusal();
  }
  replace_all(text, "\uFEFF", "");
  replace_all(text, "\u00A0", " ");
  replace_all(text, "\r\n", "\n");
  replace_all(text, "\r", "\n");
  if (text.ends_with('\x1A')) text.pop_back();
  if (text.find('\0') != std::string::npos) throw refusal();
  // Nothing goes before the text: NVIDIA's compiler ignores #line.
  return text + "\n";
}

std::string UserKernel::with_own_name(std::string log) const {
  const std::string name = std::filesystem::path(path).filename();
  log = without_paths(log);
  replace_all(log, "<kernel>:", name + ":");  // NVIDIA
  for (size_t at = 0; (at = log.find("tempfile_", at)) != std::string::npos; at += name.size()) {
    log.replace(at, log.find_first_of(": \n", at) - at, name);  // PoCL
  }
  return log;
}

// Includes are found through a link, since drivers disagree on how to quote a folder with spaces.
std::string UserKernel::options_for(const Params& params) const {
  std::string options = fmt::format("-cl-kernel-arg-info -I {}/source", scratch);
  for (const Axis& macro : macros) options += fmt::format(" -D{}={}", macro.name, params.at(macro.name));
  return build_options.empty() ? options : options + " " + build_options;
}

const Signature& UserKernel::signature_for(const Params& params) const {
  return signatures.at(options_for(params));
}

}  // namespace clsweep
