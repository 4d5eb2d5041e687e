// The speed test: which shortfalls count, and how they are told.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "analysis/health_standards.hpp"
#include "analysis/wording.hpp"
#include "model/text.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {
namespace {

constexpr double warning_shortfall = 0.10;
constexpr double failing_shortfall = 0.25;

// On a CPU, `compare` allows about these multiples of two runs' joint interval: for one case, and for a
// device.
constexpr double cpu_margins_alone = 2;
constexpr double cpu_margins_together = 1.35;

using Gauges = std::vector<const Gauge*>;

double share_reached(const Gauge& gauge) { return peak_rate(*gauge.result) / gauge.expected; }

Health verdict_beyond(const Gauge& gauge, double margin) {
  const double shortfall = 1 - share_reached(gauge) * std::exp(margin);
  if (shortfall >= failing_shortfall) return Health::fail;
  return shortfall >= warning_shortfall ? Health::warn : Health::pass;
}

// One peak of a healthy CPU can halve for a run, so it takes most of them to fail it.
Health verdict_on_cpu(const Gauge& gauge, const Standard& standard) {
  const Health alone = std::min(Health::warn, verdict_beyond(gauge, cpu_margins_alone * gauge.margin));
  if (standard.gauges.size() < 2) return alone;
  const auto shared = [](const Gauge& one) { return verdict_beyond(one, cpu_margins_together * one.margin); };
  std::vector<Health> all(standard.gauges.size());
  std::ranges::transform(standard.gauges, all.begin(), shared);
  std::ranges::sort(all);
  return std::max(alone, std::min(shared(gauge), all[(all.size() - 1) / 2]));
}

Health verdict_on(const Gauge& gauge, const Standard& standard, const DeviceInfo& device) {
  const Health verdict =
      device.is_cpu() ? verdict_on_cpu(gauge, standard) : verdict_beyond(gauge, gauge.margin);
  // Another machine's memory modules and power settings are not known.
  const bool is_loose = standard.source == Standard::Source::collection && device.uses_host_memory();
  return is_loose ? std::min(verdict, Health::warn) : verdict;
}

std::string peak_name(const Result& result) {
  const Case& spec = result.spec;
  return spec.role == Role::memory ? "memory"
                                   : arithmetic_text(spec.role.value_or(Role::arithmetic), spec.type);
}

std::string peak_text(const Result& result) {
  const double rate = peak_rate(result);
  return fmt::format(
      "{} in {}",
      result.spec.role == Role::memory ? significant(rate, 3) + " GB/s" : gops_text(rate, result.spec.type),
      peak_name(result));
}

// "the same model in the collection (h200.json)"
std::string standard_text(const Standard& standard, const Gauges& gauges) {
  std::vector<std::string> sources;
  for (const Gauge* gauge : gauges) {
    if (!contains(sources, gauge->source)) sources.push_back(gauge->source);
  }
  const std::string list = and_list(sources, 3);
  if (standard.source == Standard::Source::sibling) return list + " in this machine";
  if (standard.source == Standard::Source::against) return "the same model in " + list;
  return fmt::format("the same model in the collection ({})", list);
}

std::string shortfall_text(const Standard& standard, const Gauges& gauges) {
  std::vector<std::string> figures(gauges.size());
  std::ranges::transform(gauges, figures.begin(), [](const Gauge* gauge) {
    return fmt::format("{} ({} below {})", peak_text(*gauge->result), share_text(1 - share_reached(*gauge)),
                       significant(gauge->expected, 3));
  });
  return fmt::format("Against {}, it reaches only {}.",
                     standard.source == Standard::Source::theory
                         ? "a healthy card's share of the theoretical peak"
                         : standard_text(standard, gauges),
                     and_list(figures));
}

// "99% to 101% of the same model in before.json"
std::string agreement_text(const Standard& standard, size_t peaks) {
  Gauges gauges;
  std::vector<double> shares;
  std::vector<std::string> peak_names;
  std::vector<std::string> each;
  for (const Gauge& gauge : standard.gauges) {
    gauges.push_back(&gauge);
    shares.push_back(peak_rate(*gauge.result) / gauge.whole);
    peak_names.push_back(peak_name(*gauge.result));
    each.push_back(fmt::format("{}{} in {} ({} expected)", share_text(shares.back()),
                               each.empty() ? " of the theoretical peak" : "", peak_names.back(),
                               share_text(gauge.expected / gauge.whole)));
  }
  if (standard.source == Standard::Source::theory) return and_list(each);
  const std::string least = share_text(std::ranges::min(shares));
  const std::string most = share_text(std::ranges::max(shares));
  return fmt::format("{} of {}{}", least == most ? least : least + " to " + most,
                     standard_text(standard, gauges),
                     gauges.size() == peaks ? "" : ", in " + and_list(peak_names));
}

Diagnosis diagnose_gauge(const Examined& examined, const Gauge& gauge) {
  Diagnosis diagnosis = diagnose_shortfall(examined, *gauge.result, share_reached(gauge));
  const double limit = number_among(examined.device.conditions, "power_limit_w");
  const bool is_capped = includes(gauge.result->conditions, {{"throttle", "power cap"}});
  if (diagnosis.excuses || !is_capped || limit == 0 || limit >= gauge.power_limit_w) return diagnosis;
  return {
      "power_limit",
      fmt::format("It ran at its power limit of {:.0f} W, and that card may draw {:.0f} W: see nvidia-smi -q "
                  "-d POWER.",
                  limit, gauge.power_limit_w),
      true};
}

struct Shortfall {
  HealthFinding finding;
  Gauges gauges;
};

// A large shortfall that the intervals cover is `unknown`: it is neither shown nor ruled out.
std::optional<Shortfall> shortfall_against(const Examined& examined, const Standard& standard) {
  Gauges counted;
  Gauges unclear;
  HealthFinding finding;
  for (const Gauge& gauge : standard.gauges) {
    Health verdict = verdict_on(gauge, standard, examined.device);
    if (verdict == Health::pass) {
      if (verdict_beyond(gauge, 0) == Health::fail) unclear.push_back(&gauge);
      continue;
    }
    counted.push_back(&gauge);
    const Diagnosis diagnosis = diagnose_gauge(examined, gauge);
    if (diagnosis.excuses) verdict = Health::warn;
    // A later peak may show a cause, and slow arithmetic rules out the memory's modules.
    if (verdict > finding.verdict || (verdict == finding.verdict && finding.cause == "slow"))
      finding = finding_of(verdict, diagnosis.cause, diagnosis.advice);
  }
  if (!counted.empty()) {
    return Shortfall{
        finding_of(finding.verdict, finding.cause, shortfall_text(standard, counted) + " " + finding.message),
        counted};
  }
  if (unclear.empty()) return std::nullopt;
  const Diagnosis diagnosis = diagnose_shortfall(examined, *unclear[0]->result, share_reached(*unclear[0]));
  const bool is_busy = diagnosis.cause == "busy";
  return Shortfall{
      finding_of(
          Health::unknown, is_busy ? "busy" : "unclear",
          fmt::format("{} {}", shortfall_text(standard, unclear),
                      is_busy ? diagnosis.advice
                              : "The timings vary too much to tell that from chance: run the check again.")),
      unclear};
}

// The worst first. A peak that falls short of several standards is told once.
HealthFindings shortfall_findings(const Examined& examined, const std::vector<Standard>& standards) {
  std::vector<Shortfall> all;
  for (const Standard& standard : standards) {
    if (auto shortfall = shortfall_against(examined, standard)) all.push_back(std::move(*shortfall));
  }
  std::ranges::stable_sort(all, std::greater(), [](const Shortfall& one) { return one.finding.verdict; });
  HealthFindings findings;
  std::set<std::string> told;
  for (const Shortfall& shortfall : all) {
    const size_t before = told.size();
    for (const Gauge* gauge : shortfall.gauges) told.insert(peak_name(*gauge->result));
    if (told.size() > before) findings.push_back(shortfall.finding);
  }
  return findings;
}

HealthFinding figures_finding(const std::vector<const Result*>& peaks, const std::vector<Standard>& standards,
                              bool has_against) {
  std::vector<std::string> figures(peaks.size());
  std::ranges::transform(peaks, figures.begin(), [](const Result* peak) { return peak_text(*peak); });
  const std::string reached = fmt::format("It reaches {}.", and_list(figures));
  if (standards.empty()) {
    return finding_of(Health::unknown, "no_yardstick",
                      reached +
                          " No theoretical peak is known, and no installed result is from such a device" +
                          (has_against ? "." : ": give --against a file from a healthy one."));
  }
  std::vector<std::string> agreements(standards.size());
  std::ranges::transform(standards, agreements.begin(),
                         [&](const Standard& standard) { return agreement_text(standard, peaks.size()); });
  const bool looks_low = std::ranges::any_of(standards, [](const Standard& standard) {
    return std::ranges::any_of(standard.gauges,
                               [](auto& gauge) { return verdict_beyond(gauge, 0) != Health::pass; });
  });
  return finding_of(
      Health::pass, "as_expected",
      fmt::format("{} That is {}.{}", reached, fmt::join(agreements, "; "),
                  looks_low ? " The gap is too small to count, given how much the timings vary." : ""));
}

// Why the files of --against gave no standard.
HealthFinding unmatched_finding(const DeviceInfo& device, const std::vector<Yardstick>& yardsticks) {
  std::string why = "it holds no device of this name and kind";
  for (const Yardstick& yardstick : yardsticks) {
    for (const DeviceInfo& other : yardstick.run.devices) {
      if (yardstick.collected || !has_same_name(device, other)) continue;
      const auto difference = model_difference(device, other);
      if (!difference) {
        return finding_of(
            Health::unknown, "no_like_case",
            fmt::format("Not compared with --against: {} has none of these tuned cases at full size "
                        "on this device. Give a file from clsweep check or from a default run.",
                        yardstick.name));
      }
      why = fmt::format("the device of this name in {} {}", yardstick.name, *difference);
    }
  }
  return finding_of(Health::unknown, "no_like_device", fmt::format("Not compared with --against: {}.", why));
}

}  // namespace

HealthFindings judge_speed(const Examined& examined, const std::vector<Yardstick>& yardsticks) {
  const auto failure = failed_cases_finding(examined, false);
  const auto peaks = peak_cases(examined);
  if (failure && (failure->verdict == Health::fail || peaks.empty())) return {*failure};
  if (peaks.empty()) {
    const bool is_interrupted =
        examined.run.check && examined.run.check->interrupted && !examined.device.unusable;
    return {mishap_finding(examined, "The speed test",
                           {is_interrupted ? Cause::interrupted : Cause::unsupported,
                            examined.device.unusable.value_or("The device supports none of its cases.")})};
  }
  const std::vector<Standard> standards = standards_for(examined, yardsticks);
  const bool has_against = !std::ranges::all_of(yardsticks, &Yardstick::collected);
  HealthFindings findings = shortfall_findings(examined, standards);
  if (findings.empty()) findings.push_back(figures_finding(peaks, standards, has_against));
  if (has_against && (standards.empty() || standards[0].source != Standard::Source::against))
    findings.push_back(unmatched_finding(examined.device, yardsticks));
  if (failure) findings.push_back(*failure);
  return findings;
}

}  // namespace clsweep
