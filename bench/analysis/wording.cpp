#include "analysis/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/text.hpp"

namespace clsweep {

std::string times_text(double ratio) { return significant(ratio, ratio < 1 ? 2 : 3) + "x"; }

std::string_view verdict_text(Verdict verdict) {
  return std::array{"faster", "slower", "no difference", "could not tell"}[static_cast<size_t>(verdict)];
}

std::string margin_text(double share) {
  return "±" +
         (share < 0.0095 ? significant(std::max(100 * share, 0.1), 1) : fmt::format("{:.0f}", 100 * share)) +
         "%";
}

namespace {

// From here on an interval is too lopsided for a ±, and the ratio too uncertain to stand alone.
constexpr double widest_margin = 0.5;

double margin_of(const Comparison& comparison) {
  return std::max(comparison.high / comparison.ratio - 1, 1 - comparison.low / comparison.ratio);
}

}  // namespace

std::vector<double> ratios_to_tell(const Comparison& comparison, bool inverted) {
  if (margin_of(comparison) < widest_margin) return {inverted ? 1 / comparison.ratio : comparison.ratio};
  return inverted ? std::vector{1 / comparison.high, 1 / comparison.low}
                  : std::vector{comparison.low, comparison.high};
}

std::string ratios_text(const std::vector<double>& ratios) {
  const auto [least, most] = std::minmax_element(ratios.begin(), ratios.end());
  return times_text(*least) + (times_text(*least) == times_text(*most) ? "" : " to " + times_text(*most));
}

std::string ratio_text(const Comparison& comparison) {
  const double share = margin_of(comparison);
  const std::string interval = share < widest_margin ? margin_text(share)
                                                     : fmt::format("({}–{})", significant(comparison.low, 2),
                                                                   significant(comparison.high, 2));
  return fmt::format("{} {}", times_text(comparison.ratio), interval);
}

std::string subject_text(const Subject& subject) {
  return trim(fmt::format("{} {} {}", subject.workload, name_of(subject.type), params_text(subject.params)));
}

std::string work_text(const Case& spec) {
  return subject_text({.workload = spec.workload, .type = spec.type});
}

std::string size_span_text(const Extent& first, const Extent& last) {
  const std::string end = short_extent_text(last);
  return first == last ? "at " + end : fmt::format("from {} to {}", short_extent_text(first), end);
}

std::string and_list(std::vector<std::string> items, size_t most) {
  if (items.size() > most) {
    items[most - 1] = fmt::format("{} more", items.size() - most + 1);
    items.resize(most);
  }
  if (items.size() < 2) return items.empty() ? "" : items[0];
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

}  // namespace clsweep
