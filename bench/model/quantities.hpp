// Times, shares and lists of numbers as people type them. Each parser throws a UsageError that names the
// option.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clsweep {

// With the signs that word processors and web pages use, such as × and −, turned into their ASCII twins.
std::string plain_signs(std::string_view text);

// A number without the _ or ' that may group its digits.
std::string ungrouped(std::string_view number);

// "0.5", "10ms", "2m", "1h30m". Nothing for any other text.
std::optional<double> to_seconds(std::string_view text);
double parse_seconds(std::string_view option, std::string_view text);

// "0.8" or "80%". Nothing for any other text.
std::optional<double> to_share(std::string_view text);

// Commas part the items of a list, but people also put them between thousands. Throws if some must be such,
// as in 1,048,576. Returns a warning if all may be, as in 65,536.
std::optional<std::string> check_commas(std::string_view option, std::string_view list);

}  // namespace clsweep
