#include "model/sizes.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/errors.hpp"
#include "model/quantities.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

struct Unit {
  std::string_view suffix;
  double factor;
  bool bytes;
};

// A suffix stands before those that it ends with.
constexpr std::array<Unit, 13> units = {{{"kib", 0x1p10, true},
                                         {"mib", 0x1p20, true},
                                         {"gib", 0x1p30, true},
                                         {"tib", 0x1p40, true},
                                         {"kb", 1e3, true},
                                         {"mb", 1e6, true},
                                         {"gb", 1e9, true},
                                         {"tb", 1e12, true},
                                         {"b", 1, true},
                                         {"k", 0x1p10, false},
                                         {"m", 0x1p20, false},
                                         {"g", 0x1p30, false},
                                         {"t", 0x1p40, false}}};

std::optional<double> number(std::string_view text) {
  const auto parts = split(text, '^');
  if (parts.size() == 1) return to_double(ungrouped(parts[0]));
  const auto base = to_unsigned(parts[0]);
  const auto exponent = to_unsigned(parts[1]);
  if (parts.size() > 2 || !base || !exponent) return std::nullopt;
  return std::pow(static_cast<double>(*base), static_cast<double>(*exponent));
}

// In lower case, with x between the sides of a shape and ^ before an exponent.
std::string in_one_spelling(std::string_view text) {
  std::string plain = lower(text);
  for (const auto& [from, to] : {std::pair{"**", "^"}, {"*", "x"}}) replace_all(plain, from, to);
  return plain.starts_with("1<<") ? "2^" + plain.substr(3) : plain;
}

// One item of a list, which knows how to complain about itself.
struct Item {
  std::string_view what;
  std::string_view examples;
  std::string text;

  [[noreturn]] void refuse(std::string_view why) const {
    throw UsageError(fmt::format("the {} '{}' {}; write it like {}", what, text, why, examples));
  }

  [[nodiscard]] Size parse(std::string_view piece, double least = 1) const {
    Size size;
    double count = 1;
    for (std::string side : split(in_one_spelling(piece), 'x')) {
      if (side.size() <= 7 && side.ends_with(".000"))
        refuse("has a point that may part thousands or decimals");
      double factor = 1;
      const auto* unit = std::find_if(units.begin(), units.end(), [&](const Unit& candidate) {
        return side.ends_with(candidate.suffix);
      });
      if (unit != units.end()) {
        side.resize(side.size() - unit->suffix.size());
        factor = unit->factor;
        size.in_bytes |= unit->bytes;
      }
      const auto parsed = number(side);
      if (!parsed) refuse("is not a number");
      const double value = *parsed * factor;
      if (value < least) refuse(fmt::format("is less than {}", least));
      count *= std::max(value, 1.0);
      if (count > static_cast<double>(max_elements)) refuse("is more than 2^46");
      if (std::abs(value - std::round(value)) > 1e-3) refuse("is not a whole number");
      size.extent.push_back(static_cast<uint64_t>(std::round(value)));
    }
    if (size.extent.size() > 3) refuse("has more than three dimensions");
    if (size.in_bytes && size.extent.size() > 1) refuse("mixes bytes with a shape");
    return size;
  }

  // The item itself, or each doubling of a range.
  [[nodiscard]] std::vector<Size> expand() const {
    const size_t dots = text.find("..");
    if (dots == std::string::npos) return {parse(text)};
    const Size first = parse(text.substr(0, dots));
    const Size last = parse(text.substr(dots + 2));
    if (first.in_bytes != last.in_bytes || first.extent.size() != last.extent.size()) {
      refuse("has ends of different kinds");
    }
    const auto within = [&](const Size& size) {
      return std::equal(size.extent.begin(), size.extent.end(), last.extent.begin(), std::less_equal<>());
    };
    if (!within(first)) refuse("ends before it starts");
    std::vector<Size> sizes;
    for (Size size = first; within(size);) {
      sizes.push_back(size);
      for (uint64_t& side : size.extent) side *= 2;
    }
    return sizes;
  }
};

}  // namespace

Extent Size::elements(const VectorType& element) const {
  if (!in_bytes) return extent;
  if (extent[0] < element.bytes()) {
    throw UsageError(fmt::format("the size '{}B' is less than one {} element; give at least {}B", extent[0],
                                 name_of(element.scalar), element.bytes()));
  }
  return {extent[0] / element.bytes()};
}

std::vector<Size> parse_sizes(std::string_view list) {
  std::vector<Size> sizes;
  for (const std::string& text : split(plain_signs(list))) {
    const Item item{"size", "256, 1M, 2^20, 1e6, 64MiB, 2^10..2^24 or 16x16", text};
    for (Size& size : item.expand()) sizes.push_back(std::move(size));
  }
  return sizes;
}

LocalSizes parse_local_sizes(std::string_view list) {
  LocalSizes locals;
  for (const std::string& text : split(plain_signs(list))) {
    const Item item{"local size", "auto, all, 64, 32..256 or 4x4", text};
    if (lower(text) == "auto") {
      locals.automatic = true;
    } else if (lower(text) == "all") {
      locals.all = true;
    } else {
      for (const Size& size : item.expand()) {
        if (size.in_bytes) item.refuse("is in bytes, not work-items");
        locals.shapes.push_back(size.extent);
      }
    }
  }
  return locals;
}

Extent parse_offset(std::string_view text) {
  const Item item{"offset", "4 or 4x0", std::string(text)};
  const Size size = item.parse(plain_signs(text), 0);
  if (size.in_bytes) item.refuse("is in bytes, not work-items");
  return size.extent;
}

}  // namespace clsweep
