// The link test: the PCIe link under load against the card's best, and the copies against the link.
#include <fmt/format.h>

#include <cmath>

#include "analysis/health_tests.hpp"
#include "analysis/summary.hpp"
#include "analysis/wording.hpp"
#include "model/text.hpp"
#include "platform/remedies.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {
namespace {

// Healthy hosts reach 60% to 90%.
constexpr double least_share_of_link = 0.4;

// One way. The first two generations send 10 bits for a byte, and the later ones 130 for 16 bytes or less.
double link_gb_per_s(const PcieLink& link) {
  const auto generation = static_cast<double>(link.generation);
  const double lane = generation < 3 ? 0.25 * generation : std::exp2(generation - 3) * 128 / 130;
  return lane * static_cast<double>(link.width);
}

std::string link_text(const PcieLink& link) {
  return fmt::format("PCIe {}.0 x{}", link.generation, link.width);
}

std::vector<const Result*> copies_of(const Examined& examined) {
  std::vector<const Result*> copies;
  for (const Peaks& peaks : peaks_of(examined.run)) {
    if (peaks.device->id == examined.device.id) copies = {peaks.upload, peaks.download};
  }
  std::erase(copies, nullptr);
  return copies;
}

// A link idles at a lower generation, so the best that was seen counts.
std::optional<PcieLink> link_under_load(const Examined& examined, const std::vector<const Result*>& copies) {
  PcieLink best;
  const auto see = [&](const PcieLink& link) {
    if (link_gb_per_s(link) > link_gb_per_s(best)) best = link;
  };
  for (const Result* copy : copies) {
    see({static_cast<uint64_t>(number_among(copy->conditions, "pcie_generation")),
         static_cast<uint64_t>(number_among(copy->conditions, "pcie_width"))});
  }
  if (const auto& soak = examined.exam.soak) {
    for (const SoakPoint& point : soak->points) see(point.reading.link.value_or(PcieLink{}));
  }
  return best.width > 0 ? std::optional(best) : std::nullopt;
}

HealthFinding training_finding(const PcieLink& link, const SensorState& state) {
  const std::string runs = "The link runs at " + link_text(link) + " under load";
  const auto best = state.card_link ? state.card_link : state.slot_link;
  if (!best) return finding_of(Health::unknown, "no_sensor", runs + "; the card's best cannot be read.");
  const auto below_best = [&](Health verdict, const char* cause, const std::string& advice) {
    return finding_of(verdict, cause,
                      fmt::format("{}, and the card can do {}. {}", runs, link_text(*best), advice));
  };
  const auto& slot = state.slot_link;
  if (link.width < best->width) {
    if (slot && slot->width <= link.width) {
      return below_best(Health::warn, "narrow_link",
                        "Its slot offers no more lanes: move it to a wider one if copies matter to you.");
    }
    // A slot may report more lanes than are wired, and so may a card's chip.
    return below_best(Health::warn, "narrow_link",
                      fmt::format("The link has trained down, or the slot{} has no more lanes wired: reseat "
                                  "the card and any riser, and see whether another slot shares the lanes.",
                                  link.width == 8 ? " or this model" : ""));
  }
  if (link.generation >= best->generation)
    return finding_of(Health::pass, "as_expected", runs + ", the card's best.");
  if (slot && slot->generation <= link.generation) {
    // Many a sound machine is one generation older than its card.
    if (link.generation + 1 == best->generation)
      return below_best(Health::pass, "older_slot", "Its slot offers no more.");
    return below_best(
        Health::warn, "older_slot",
        "Its slot offers no more: look at the slot's speed in the firmware's settings, or move the "
        "card if copies matter to you.");
  }
  return below_best(Health::warn, "slow_link",
                    fmt::format("{}the link has trained down: reseat the card and any riser, and look at the "
                                "slot's speed and power saving in the firmware's settings.",
                                slot ? "The slot offers more, so " : "The slot is older, or "));
}

// "Copies reach 47.7 GB/s to the card and 54.4 GB/s from it"
std::string copies_text(const std::vector<const Result*>& copies) {
  std::vector<std::string> rates(copies.size());
  std::ranges::transform(copies, rates.begin(), [](const Result* copy) {
    return fmt::format("{} GB/s {} the card", significant(copy->gb_per_s().value_or(0), 3),
                       copy->spec.role == Role::upload ? "to" : "from");
  });
  return "Copies reach " + and_list(rates);
}

HealthFinding copies_finding(const std::vector<const Result*>& copies, const PcieLink& link) {
  const double carried = link_gb_per_s(link);
  std::vector<std::string> shares;
  const Result* slow = nullptr;
  for (const Result* copy : copies) {
    const double share = copy->gb_per_s().value_or(0) / carried;
    if (share > 1) {
      return finding_of(Health::unknown, "other_path",
                        fmt::format("{}. The link carries only {} GB/s, so they must take another path.",
                                    copies_text(copies), significant(carried, 3)));
    }
    shares.push_back(share_text(share));
    if (share * copy->seconds->high / copy->seconds->median < least_share_of_link) slow = copy;
  }
  const std::string figures = fmt::format("{}, {} of the link's {} GB/s", copies_text(copies),
                                          and_list(shares), significant(carried, 3));
  if (slow == nullptr) return finding_of(Health::pass, "as_expected", figures + ".");
  return finding_of(
      Health::warn, slow->disturbed ? "busy" : "slow_copies",
      fmt::format(
          "{}, where a healthy host reaches 60% to 90%. {}", figures,
          slow->disturbed
              ? "Other programs were busy meanwhile: run the check again on a quiet machine."
              : fmt::format(
                    "A narrower link further up, an IOMMU, or slow or distant host memory does that: look at "
                    "{}, and run on the card's own NUMA node.",
                    remedies::pcie_viewer)));
}

}  // namespace

HealthFindings judge_link(const Examined& examined) {
  if (examined.device.uses_host_memory()) {
    return {
        finding_of(Health::unknown, "no_link", "It works in the host's memory, so it has no link to test.")};
  }
  const auto failure = failed_cases_finding(examined, true);
  const std::vector<const Result*> copies = copies_of(examined);
  const auto link = link_under_load(examined, copies);
  HealthFindings findings;
  if (failure) findings.push_back(*failure);
  if (link) {
    findings.push_back(training_finding(*link, examined.sensors()));
    if (!copies.empty()) findings.push_back(copies_finding(copies, *link));
    if (copies.empty() && !failure)
      findings.push_back(finding_of(Health::unknown, "not_run", "No copy was measured."));
  } else if (!copies.empty()) {
    findings.push_back(finding_of(
        Health::unknown, "no_sensor",
        copies_text(copies) +
            ". The link's generation and width cannot be read, so there is no standard for that."));
  } else if (!failure) {
    findings.push_back(finding_of(Health::unknown, "not_run",
                                  "No copy was measured, and the link was not read under load."));
  }
  return findings;
}

}  // namespace clsweep
