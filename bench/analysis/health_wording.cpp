// Sentences that several tests of a health check need.
#include <fmt/format.h>

#include "analysis/health_tests.hpp"
#include "analysis/wording.hpp"
#include "model/quantities.hpp"
#include "model/text.hpp"
#include "platform/remedies.hpp"

namespace clsweep {
namespace {

// A build log can fill pages.
std::string opening_of(const std::string& reason) {
  std::vector<std::string> lines = split(reason, '\n');
  std::erase(lines, "");
  lines.resize(2);
  return as_sentence(lines[0] + " " + lines[1]);
}

}  // namespace

HealthFinding mishap_finding(const Examined& examined, const std::string& what, const Mishap& mishap) {
  const auto finding = [&](Health verdict, const char* cause, const char* happened, std::string_view advice) {
    return finding_of(verdict, cause,
                      fmt::format("{} {}: {} {}", what, happened, opening_of(mishap.reason), advice));
  };
  const std::string after_a_loss =
      examined.device.is_cpu()
          ? fmt::format("Look at {} for a machine check or a lack of memory, and run the check again.",
                        remedies::system_log)
          : fmt::format(
                "The driver, the power supply or the card is probably at fault: look at {}, and run the "
                "check again after a reboot.",
                remedies::system_log);
  if (status_of(mishap.cause) == Status::wrong) {
    return finding(Health::fail, "wrong_answer", "gave a wrong answer",
                   "Do not trust this device's results: undo any overclock, try another driver, and replace "
                   "the hardware if it happens again.");
  }
  switch (mishap.cause) {
    case Cause::crashed:
      return finding(Health::fail, "crashed", "crashed", after_a_loss);
    case Cause::timeout:
      return finding(
          Health::fail, "hung", "hung",
          examined.run.info.options.contains("timeout")
              ? fmt::format("If --timeout was long enough, the driver or the device is at fault: look at {}.",
                            remedies::system_log)
              : after_a_loss);
    case Cause::driver_failed:
      if (!names_a_shortage(mishap.reason) && !examined.is_occupied())
        return finding(Health::fail, "driver_error", "ended with an error from the driver", after_a_loss);
      [[fallthrough]];
    case Cause::too_large:
      return finding(Health::unknown, "occupied", "could not get the device or the memory that it needs",
                     "If another program holds it, run the check again when it is free.");
    case Cause::build_failed:
      return finding(Health::warn, "build_failed", "did not compile",
                     "That points to the driver's installation, not the hardware: reinstall or update it.");
    case Cause::interrupted:
    case Cause::budget:
      return finding_of(Health::unknown, "interrupted", what + " was interrupted.");
    default:
      return finding(Health::unknown, "not_run", "could not run", "");
  }
}

std::optional<HealthFinding> failed_cases_finding(const Examined& examined, bool copies) {
  std::vector<std::pair<const Result*, Mishap>> failures;
  for (const Result& result : examined.run.results) {
    const Case& spec = result.spec;
    if (result.ok() || spec.device != examined.device.id) continue;
    const Cause cause = result.cause.value_or(Cause::host_failed);
    if ((spec.role == Role::upload || spec.role == Role::download) == copies && cause != Cause::unsupported)
      failures.emplace_back(&result, Mishap{cause, result.reason.value_or("")});
  }
  if (failures.empty()) return std::nullopt;
  const auto& [worst, mishap] = *std::ranges::max_element(failures, {}, [&](const auto& failure) {
    return mishap_finding(examined, "", failure.second).verdict;
  });
  const auto alike = std::ranges::count(failures, mishap.cause, [](auto& one) { return one.second.cause; });
  const std::string others =
      alike == 1 ? "" : ", like " + amount_text(static_cast<uint64_t>(alike - 1), "other,", "others,");
  return mishap_finding(examined, "The case " + work_text(worst->spec) + others, mishap);
}

HealthFinding untested_finding(const Examined& examined, const std::string& what, const std::string& option) {
  const OptionValues& options = examined.run.info.options;
  const std::string value = options.contains(option) ? options.at(option) : "";
  const bool is_interrupted = examined.run.check && examined.run.check->interrupted;
  if (is_interrupted && to_seconds(value) != 0 && to_share(value) != 0)
    return finding_of(Health::unknown, "interrupted",
                      what + " had not begun when the check was interrupted.");
  return finding_of(Health::unknown, "switched_off",
                    fmt::format("{} was switched off by --{} 0.", what, option));
}

HealthFinding finding_of(Health verdict, std::string cause, const std::string& message) {
  return {.verdict = verdict, .cause = std::move(cause), .message = trim(printable(message))};
}

std::string share_text(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string amount_text(uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string as_sentence(std::string_view text) {
  std::string sentence = trim(text);
  if (sentence.empty()) return sentence;
  if (sentence.back() == ':') sentence.pop_back();
  return sentence.ends_with('.') ? sentence : sentence + ".";
}

std::string arithmetic_text(Role role, Type type) {
  return fmt::format("{}{}", name_of(type), role == Role::matrix_units ? " matrix" : "");
}

std::string gops_text(double gops, Type type) {
  return significant(gops, 3) + (is_float(type) ? " GFLOPS" : " GOP/s");
}

}  // namespace clsweep
