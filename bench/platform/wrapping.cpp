#include "platform/wrapping.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>

#include "model/text.hpp"

namespace clsweep {
namespace {

constexpr size_t indent_step = 2;

// Of valid UTF-8.
std::string_view fitting_start(std::string_view text, size_t width) {
  const char* end = text.data();
  for (size_t used = 0; end != text.data() + text.size();) {
    const char* next = end;
    used += character_width(utf8::unchecked::next(next));
    if (used > width && end != text.data()) break;
    end = next;
  }
  return {text.data(), end};
}

// Takes a line's worth from a word that is longer, up to a slash or a comma if one is near the end.
std::string_view take_piece(std::string_view& word, size_t width) {
  std::string_view piece = fitting_start(word, width);
  const size_t joint = piece.find_last_of("/,");
  if (piece.size() < word.size() && joint != std::string_view::npos && 2 * joint > piece.size())
    piece = piece.substr(0, joint + 1);
  word.remove_prefix(piece.size());
  return piece;
}

// Whether a shell is within single quotes after this text.
bool ends_quoted(std::string_view text, bool quoted) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && !quoted) {
      ++at;
    } else if (text[at] == '\'') {
      quoted = !quoted;
    }
  }
  return quoted;
}

// The words of a command, with each option's value joined to it if the two fit in `width`.
std::vector<std::string> command_phrases(std::string_view command, size_t width) {
  std::vector<std::string> phrases;
  bool quoted = false;
  while (!command.empty()) {
    const std::string_view word = command.substr(0, command.find(' '));
    const bool is_value = !phrases.empty() && phrases.back().starts_with('-') && !word.starts_with('-') &&
                          display_width(phrases.back()) + display_width(word) < width;
    if (quoted || is_value) {
      phrases.back() += fmt::format(" {}", word);
    } else {
      phrases.emplace_back(word);
    }
    quoted = ends_quoted(word, quoted);
    command.remove_prefix(std::min(word.size() + 1, command.size()));
  }
  return phrases;
}

std::vector<std::string> command_lines(std::string_view command, size_t width) {
  std::vector<std::string> lines = {std::string(indent_step, ' ')};
  if (indent_step + display_width(command) <= width) return {lines[0].append(command)};
  const size_t room = width - 2;  // for what continues a line
  for (const std::string& phrase : command_phrases(command, room - 2 * indent_step)) {
    if (lines.back().size() > indent_step) lines.back() += ' ';
    if (display_width(lines.back()) + display_width(phrase) > room && lines.back().size() > indent_step) {
      lines.back() += '\\';
      lines.emplace_back(2 * indent_step, ' ');
    }
    // Within a word the next line has no indent, and a backslash joins lines only outside quotes.
    bool quoted = false;
    for (std::string_view rest = phrase; !rest.empty();) {
      const std::string_view whole = rest;
      std::string_view piece = take_piece(rest, room - display_width(lines.back()));
      if (!rest.empty() && piece.size() > 1 && piece.ends_with('\\')) {
        piece.remove_suffix(1);
        rest = whole.substr(piece.size());
      }
      lines.back() += piece;
      quoted = ends_quoted(piece, quoted);
      if (rest.empty()) break;
      lines.back() += quoted ? "'\\" : "\\";
      lines.emplace_back(quoted ? "'" : "");
    }
  }
  return lines;
}

// The next word with its unit, or all that its quotes hold if that fits a line or is a command.
std::string_view next_phrase(std::string_view text, size_t width) {
  const std::string_view word = text.substr(0, text.find(' '));
  const std::string_view rest = text.substr(std::min(word.size() + 1, text.size()));
  const std::array units = {"s", "ms", "µs", "ns", "KiB", "MiB", "GiB", "GB/s"};
  if (std::find(units.begin(), units.end(), rest.substr(0, rest.find_first_of(" .,;:)"))) != units.end()) {
    const std::string_view amount = text.substr(0, text.find(' ', word.size() + 1));
    if (display_width(amount) <= width) return amount;
  }
  const size_t close = text[0] == '\'' || text[0] == '`' ? text.find(text[0], 1) : std::string_view::npos;
  if (close == std::string_view::npos) return word;
  const std::string_view phrase = text.substr(0, text.find(' ', close));
  return display_width(phrase) <= width || phrase.starts_with("`clsweep ") ? phrase : word;
}

std::string text_of_lines(const std::vector<std::string>& lines, size_t indent = 0) {
  std::string text;
  for (const std::string& line : lines) text.append(indent, ' ').append(line) += '\n';
  return text;
}

template <class Wrap>
std::string with_long_lines(std::string_view text, size_t width, const Wrap& wrap) {
  std::string result;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    result += display_width(line) <= width ? fmt::format("{}\n", line) : wrap(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return result;
}

}  // namespace

size_t display_width(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](char c) { return (c & 0x80) == 0; })) return text.size();
  size_t width = 0;
  for (const char32_t code : utf8::utf8to32(utf8::replace_invalid(std::string(text))))
    width += character_width(code);
  return width;
}

std::string clipped(std::string_view text, size_t width) {
  return std::string(fitting_start(printable(text), width));
}

std::vector<std::string> wrapped(std::string_view words, size_t width, size_t hanging) {
  const std::string text = printable(words);
  if (display_width(text) <= width) return {text};
  std::vector<std::string> lines;
  for (size_t at = 0; (at = text.find_first_not_of(' ', at)) != std::string::npos;) {
    std::string_view phrase = next_phrase(std::string_view(text).substr(at), width);
    at += phrase.size();
    const size_t needed = display_width(phrase);
    if (!lines.empty() && display_width(lines.back()) + 1 + needed <= width) {
      lines.back() += fmt::format(" {}", phrase);
    } else if (needed <= width) {
      lines.push_back(
          std::string(lines.empty() || hanging + needed > width ? 0 : hanging, ' ').append(phrase));
    } else if (phrase.starts_with("`clsweep ") && width >= 40) {
      for (std::string& line : command_lines(phrase, width)) lines.push_back(std::move(line));
    } else {
      while (!phrase.empty()) lines.emplace_back(take_piece(phrase, width));
    }
  }
  return lines;
}

std::string paragraph(std::string_view words, size_t indent, size_t hanging, size_t width) {
  return text_of_lines(wrapped(words, width - indent, hanging), indent);
}

std::string wrap_long_lines(std::string_view text, size_t width) {
  return with_long_lines(text, width, [&](std::string_view line) {
    return paragraph(line, std::min(line.find_first_not_of(' '), width / 2), indent_step, width);
  });
}

std::string wrapped_help(std::string_view help, size_t width) {
  return with_long_lines(help, width, [&](std::string_view line) {
    if (line.starts_with("  clsweep ")) return command_block(line, width);
    const size_t gap = line.substr(0, width / 2).rfind("  ");
    if (gap == std::string_view::npos) return paragraph(line, 0, 0, width);
    return paragraph(line.substr(gap), gap + 2, 0, width).replace(0, gap, line.substr(0, gap));
  });
}

std::string ending_in_path(std::string_view words, std::string_view path, size_t width) {
  const std::string name = printable(path);
  std::vector<std::string> lines = wrapped(words, width, indent_step);
  if (display_width(lines.back()) + 1 + display_width(name) <= width) {
    lines.back() += " " + name;
    return text_of_lines(lines);
  }
  const size_t indent = indent_step + display_width(name) <= width ? indent_step : 0;
  for (std::string_view rest = name; !rest.empty();)
    lines.push_back(std::string(indent, ' ').append(take_piece(rest, width)));
  return text_of_lines(lines);
}

std::string command_block(std::string_view command, size_t width) {
  return text_of_lines(command_lines(printable(command), width));
}

}  // namespace clsweep
