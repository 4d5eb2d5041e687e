#include "cli/check_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/text.hpp"
#include "platform/wrapping.hpp"

namespace clsweep {
namespace {

// Paints the first such word of a text that is wrapped already, since colours take no room.
std::string with_verdict_painted(std::string text, Health verdict, bool colour) {
  if (!colour || verdict == Health::unknown) return text;
  const int code = verdict == Health::pass ? 32 : verdict == Health::warn ? 33 : 31;
  const std::string_view word = name_of(verdict);
  return text.replace(text.find(word), word.size(), fmt::format("\x1b[{}m{}\x1b[0m", code, word));
}

std::string finding_lines(const HealthFinding& finding, bool colour) {
  const std::string lead = fmt::format("  {:<9}{:<9}", name_of(finding.verdict), name_of(finding.test));
  std::string text = paragraph(printable(finding.message), lead.size());
  return with_verdict_painted(text.replace(0, lead.size(), lead), finding.verdict, colour);
}

std::string verdict_sentence(const Checkup& checkup) {
  std::string text = fmt::format("Verdict: {}.", name_of(checkup.verdict));
  for (const Examination& examination : checkup.devices) {
    if (examination.verdict == Health::pass) continue;
    std::vector<std::string_view> worst;
    for (const HealthFinding& finding : examination.findings) {
      if (finding.verdict == examination.verdict && !contains(worst, name_of(finding.test)))
        worst.push_back(name_of(finding.test));
    }
    text += worst.empty()
                ? fmt::format(" {} was not fully tested.", examination.name)
                : fmt::format(" {} {} {}.", examination.name,
                              examination.verdict == Health::fail ? "failed in" : "has a warning in",
                              fmt::join(worst, ", "));
  }
  return text + (checkup.interrupted ? " The check was interrupted." : "");
}

}  // namespace

std::string checkup_text(const Run& run, bool colour) {
  const Checkup& checkup = run.check.value();
  std::string text;
  for (const Examination& examination : checkup.devices) {
    const DeviceInfo& device = run.device(examination.device);
    const std::string title = fmt::format("{}: {} ({}{}{})", name_of(examination.verdict),
                                          device.is_cpu() ? examination.name : device.shown_name(), device.id,
                                          device.is_cpu() ? ", " + device.name : "",
                                          device.pci_address ? ", PCI " + *device.pci_address : "");
    text += with_verdict_painted(paragraph(printable(title), 0, 2), examination.verdict, colour);
    for (const HealthFinding& finding : examination.findings) text += finding_lines(finding, colour);
    text += "\n";
  }
  for (const std::string& problem : checkup.problems)
    text += wrap_long_lines("problem: " + printable(problem, true));
  return text +
         with_verdict_painted(paragraph(printable(verdict_sentence(checkup))), checkup.verdict, colour);
}

}  // namespace clsweep
