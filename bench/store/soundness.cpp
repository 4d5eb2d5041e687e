#include "store/soundness.hpp"

#include <fmt/format.h>

namespace clsweep {
namespace {

bool is_sound(const BlockTimes& blocks) {
  const auto are_times = [&](const std::vector<double>& times) {
    return times.size() == blocks.rounds.size() &&
           std::all_of(times.begin(), times.end(), [](double t) { return t > 0; });
  };
  return are_times(blocks.seconds) && are_times(blocks.wall_seconds) && blocks.span_seconds >= 0 &&
         std::is_sorted(blocks.rounds.begin(), blocks.rounds.end());
}

bool is_sound(const Block& block) {
  const auto are_timings = [](const std::vector<Timing>& timings) {
    return std::all_of(timings.begin(), timings.end(), [](const Timing& timing) {
      return timing.launches > 0 && timing.total_wall > 0 &&
             (timing.impossible_event || timing.total_event > 0);
    });
  };
  return !block.samples.empty() && are_timings(block.samples) && are_timings(block.checked);
}

void require_sound_examination(const Examination& exam, const Run& run) {
  const auto require = [&](bool holds, std::string_view otherwise) {
    if (!holds) throw std::invalid_argument(fmt::format("the check of '{}' {}", exam.device, otherwise));
  };
  const auto is_listed = [&](const std::string& id) {
    return std::ranges::count(run.devices, id, &DeviceInfo::id) > 0;
  };
  require(is_listed(exam.device) && (!exam.memory || is_listed(exam.memory->through.value_or(exam.device))),
          "names a device that the file does not list");
  require(exam.verdict != Health::unknown, "has no verdict");
  if (!exam.soak) return;
  const auto has_all_rates = [&](const SoakPoint& point) {
    return point.gops.size() == exam.soak->loads.size();
  };
  require(std::ranges::all_of(exam.soak->points, has_all_rates) &&
              std::ranges::is_sorted(exam.soak->points, {}, &SoakPoint::at_seconds),
          "has a damaged soak");
}

}  // namespace

void require_sound(const Result& result, const Run& run) {
  const Case& spec = result.spec;
  const auto is_range = [](const Extent& extent) { return extent.size() <= 3 && count_of(extent) > 0; };
  const bool timed = result.seconds && result.seconds->median > 0 && result.wall_seconds > 0 &&
                     (!result.disturbed || result.seconds->min > 0);
  if (spec.size.empty() || !is_range(spec.size) || !is_range(spec.local) || (result.ok() && !timed)) {
    throw std::invalid_argument(fmt::format("the case '{}' lacks a size or a time", spec.name));
  }
  if (result.blocks && !is_sound(*result.blocks)) {
    throw std::invalid_argument(fmt::format("the blocks of the case '{}' are damaged", spec.name));
  }
  if (std::ranges::count(run.devices, spec.device, &DeviceInfo::id) == 0) {
    throw std::invalid_argument(
        fmt::format("a case names the device '{}', which the file does not list", spec.device));
  }
}

void require_sound(const UnfinishedCases& unfinished) {
  for (const auto& [name, record] : unfinished) {
    if (std::all_of(record.blocks.begin(), record.blocks.end(), [](auto& block) { return is_sound(block); }))
      continue;
    throw std::invalid_argument(fmt::format("the blocks of the case '{}' are damaged", name));
  }
}

void require_sound(const Run& run) {
  for (const Result& result : run.results) require_sound(result, run);
  require_sound(run.unfinished);
  if (!run.check) return;
  if (run.check->verdict == Health::unknown) throw std::invalid_argument("its check has no verdict");
  for (const Examination& exam : run.check->devices) require_sound_examination(exam, run);
}

}  // namespace clsweep
