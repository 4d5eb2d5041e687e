#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <map>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of(decimal_digits), text.size());
}

uint64_t leading_number(const std::string& item) {
  return to_unsigned(item.substr(0, leading_digits(item))).value_or(0);
}

// As in 16,384,65,536 or 1,920x1,200: three digits follow fewer, and as a list it is in no order.
bool may_be_several_numbers(const std::vector<std::string>& items) {
  const auto rises = [](const std::string& a, const std::string& b) {
    return leading_number(a) < leading_number(b);
  };
  const auto goes_on = [](const std::string& a, const std::string& b) {
    return a.size() < 3 && to_unsigned(a) && leading_digits(b) == 3;
  };
  const auto has_unit = [](const std::string& item) {
    return item.find_first_not_of("0123456789x") != std::string::npos;
  };
  return std::adjacent_find(items.begin(), items.end(), goes_on) != items.end() &&
         std::none_of(items.begin(), items.end(), has_unit) &&
         !std::is_sorted(items.begin(), items.end(), rises);
}

std::optional<double> seconds_in(const std::string& unit) {
  static const std::map<double, std::vector<std::string>> units = {
      {1e-9, {"ns"}},
      {1e-6, {"us"}},
      {1e-3, {"ms", "msec"}},
      {1, {"s", "sec", "secs", "second", "seconds"}},
      {60, {"m", "min", "mins", "minute", "minutes"}},
      {3600, {"h", "hr", "hrs", "hour", "hours"}},
      {86400, {"d", "day", "days"}}};
  for (const auto& [seconds, spellings] : units) {
    if (contains(spellings, unit)) return seconds;
  }
  return std::nullopt;
}

}  // namespace

std::string plain_signs(std::string_view text) {
  std::string plain(text);
  for (const auto& [sign, twin] : {std::pair{"\u00D7", "x"},
                                   {"\u2212", "-"},
                                   {"\u2013", "-"},
                                   {"\u00B5", "u"},
                                   {"\u03BC", "u"},
                                   {"\u00A0", " "},
                                   {"\u202F", " "},
                                   {"\u2026", ".."}}) {
    replace_all(plain, sign, twin);
  }
  return plain;
}

std::string ungrouped(std::string_view number) {
  std::string plain;
  for (size_t at = 0; at < number.size(); ++at) {
    const bool groups = (number[at] == '_' || number[at] == '\'') && at > 0 &&
                        leading_digits(number.substr(at - 1, 1)) == 1 &&
                        leading_digits(number.substr(at + 1, 4)) == 3;
    if (!groups) plain += number[at];
  }
  return plain;
}

std::optional<double> to_seconds(std::string_view text) {
  std::string rest = lower(trim(plain_signs(text)));
  if (const auto plain = to_double(rest)) return plain;
  double total = 0;
  do {
    const size_t unit_at = std::min(rest.find_first_not_of("0123456789.e+- "), rest.size());
    const size_t end = std::min(rest.find_first_of(decimal_digits, unit_at), rest.size());
    const auto number = to_double(trim(rest.substr(0, unit_at)));
    const auto unit = seconds_in(trim(rest.substr(unit_at, end - unit_at)));
    if (!number || !unit) return std::nullopt;
    total += *number * *unit;
    rest.erase(0, end);
  } while (!rest.empty());
  return total;
}

double parse_seconds(std::string_view option, std::string_view text) {
  const auto value = to_seconds(text);
  if (value && *value > 0 && *value <= 1e7) return *value;
  throw UsageError(
      fmt::format("--{} takes a time above 0 and up to 1e7 seconds, such as 0.5, 10ms, 2m or 1h30m, not '{}'",
                  option, text));
}

std::optional<double> to_share(std::string_view text) {
  const std::string share = trim(plain_signs(text));
  if (!share.ends_with('%')) return to_double(share);
  const auto percent = to_double(trim(share.substr(0, share.size() - 1)));
  return percent ? std::optional(*percent / 100) : std::nullopt;
}

std::optional<std::string> check_commas(std::string_view option, std::string_view list) {
  const std::vector<std::string> items = split(list);
  // A list that is padded with zeros throughout, as `seq -w` writes it, is a list.
  if (items.size() < 2 || items[0].starts_with('0')) return std::nullopt;
  const auto is_group = [](const std::string& item) { return item.size() == 3 && to_unsigned(item); };
  const bool one_number =
      items[0].size() <= 3 && to_unsigned(items[0]) && std::all_of(items.begin() + 1, items.end(), is_group);
  const std::string joined = fmt::format("{}", fmt::join(items, ""));
  const auto goes_on = [](const std::string& item) {
    return item.starts_with('0') && leading_digits(item) == 3;
  };
  if (std::any_of(items.begin(), items.end(), goes_on)) {
    throw UsageError(
        fmt::format("--{} {}: a comma starts a new item, so it cannot also part thousands; write {}", option,
                    list, one_number ? joined : "each number without commas"));
  }
  const auto is_power = [](const std::string& item) { return std::has_single_bit(leading_number(item)); };
  if (std::all_of(items.begin(), items.end(), is_power) || !(one_number || may_be_several_numbers(items)))
    return std::nullopt;
  return fmt::format(
      "--{} {} was read as a list of {} items. If you meant {}.", option, fmt::join(items, ","), items.size(),
      one_number ? "one number, write " + joined : "larger numbers, write each without commas");
}

}  // namespace clsweep
