#include "analysis/warnings.hpp"

#include <fmt/format.h>

#include "model/device_names.hpp"
#include "model/text.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {
namespace {

bool beyond_hardware(const Result& result, const TheoreticalPeaks& peaks) {
  const bool bandwidth =
      peaks.gb_per_s && result.regime == Regime::memory && result.gb_per_s() > peaks.gb_per_s;
  return bandwidth || (peaks.gflops_f32 && result.spec.type == Type::f32 && result.gops() > peaks.gflops_f32);
}

// How OpenMP's settings wasted the machine in this case, or nothing.
std::string misplaced_threads(const Result& result) {
  const auto counted = [&](const char* name, const char* one) {
    const std::string count = text_among(result.conditions, name);
    return fmt::format("{} {}", count, count == "1" ? one : name);
  };
  const std::string team = counted("threads", "thread") + " on " + counted("cores", "core");
  if (const std::string cause = text_among(result.conditions, "shared_cores"); !cause.empty()) {
    return fmt::format("threads share a core because of {} ({}), which lowers the rates", cause, team);
  }
  const std::string cause = text_among(result.conditions, "idle_cores");
  if (cause.empty() || result.spec.params.contains("threads")) return "";
  return fmt::format("cores stay idle because of {} ({}), which lowers the rates", cause, team);
}

// Without this, a card whose clocks were left locked would reach its peak like any other.
bool has_low_clock(const Result& result, const DeviceInfo& device) {
  const double mhz = number_among(result.conditions, "sm_clock_mhz");
  return result.spec.role == Role::arithmetic && mhz > 0 &&
         mhz < least_working_clock_share * number_among(device.conditions, "max_sm_clock_mhz");
}

void warn_about_device(const Run& run, const DeviceInfo& device, std::vector<std::string>& warnings) {
  std::map<std::string, size_t> counts;
  for (const Result& result : run.results) {
    if (result.spec.device != device.id) continue;
    if (result.has_note(Note::Code::wall_clock)) {
      ++counts
          ["event times disagreed with the wall clock, so the wall clock was used (a faulty timer or a busy "
           "machine does that)"];
    }
    if (result.has_note(Note::Code::many_samples_replaced) && !result.spec.dropped_early()) {
      ++counts["many samples were implausibly fast and were replaced, so the rate may be too low"];
    }
    const std::string why = text_among(result.conditions, "throttle");
    // Matrix units take a healthy card to its power cap.
    const bool expected = why == "power cap" && result.spec.role == Role::matrix_units;
    if (!why.empty() && why != "none" && !expected) {
      ++counts[fmt::format("the device was throttling ({})", why)];
    } else if (has_low_clock(result, device)) {
      ++counts[fmt::format(
          "the clock under load was far below the highest, {} MHz; see whether it is locked "
          "(nvidia-smi -q -d CLOCK)",
          text_among(device.conditions, "max_sm_clock_mhz"))];
    }
    if (const std::string what = misplaced_threads(result); !what.empty()) ++counts[what];
    if (device.theoretical && beyond_hardware(result, *device.theoretical)) {
      ++counts
          ["the rate is above the theoretical peak, so a cache helped or the real clock is above the "
           "reported one"];
    }
    if (result.has_note(Note::Code::cut_short)) ++counts["the run was stopped before all samples were taken"];
    if (result.ok() && result.has_note(Note::Code::form_left_out)) {
      ++counts["a form failed to build, so the search was incomplete"];
    }
  }
  for (const auto& [what, count] : counts) {
    warnings.push_back(fmt::format("{}: in {} case{} {}.", device_label(run.devices, device.id), count,
                                   count == 1 ? "" : "s", what));
  }
}

void warn_about_load(const Run& run, std::vector<std::string>& warnings) {
  // A blip whose blocks were all taken again has done no harm.
  constexpr double blip_seconds = 0.5;
  const OtherLoad& busy = run.info.busy;
  const auto disturbed =
      std::count_if(run.results.begin(), run.results.end(), [](auto& r) { return r.disturbed; });
  if (disturbed == 0 && busy.seconds <= std::min(blip_seconds, run.info.seconds / 4)) return;
  std::string text = fmt::format("The machine was busy for {} s: other programs used up to {:.1f} cores.",
                                 significant(busy.seconds, 2), busy.cores);
  text += disturbed == 0
              ? " No samples from that time were used."
              : fmt::format(
                    " {} case{} could not do without samples from that time, and the intervals allow for it.",
                    disturbed, disturbed == 1 ? "" : "s");
  warnings.push_back(text);
}

void warn_about_consistency(const Run& run, std::vector<std::string>& warnings) {
  const auto count = [&](auto test) { return std::count_if(run.results.begin(), run.results.end(), test); };
  const auto consistent = count([](const Result& result) { return result.check == Check::consistent; });
  std::map<std::pair<Extent, Type>, size_t> peers;
  for (const Result& result : run.results)
    peers[{result.spec.size, result.spec.type}] += result.check == Check::consistent ? 1 : 0;
  if (std::any_of(peers.begin(), peers.end(), [](const auto& entry) { return entry.second == 1; })) {
    warnings.push_back(
        fmt::format("Only one case gave an answer{}, so it was compared only with itself. Give --expect, or "
                    "try more combinations.",
                    consistent == 1 ? "" : " at some size or in some type"));
  }
  if (consistent > 0 && count([](const Result& result) { return result.status == Status::wrong; }) > 0) {
    warnings.emplace_back(
        "Some cases are wrong, and the commonest answer may be wrong too. Give --expect before you rely on "
        "any time here.");
  }
}

}  // namespace

bool is_debug_build(const RunInfo& info) {
  return !contains(std::array{"Release", "RelWithDebInfo"}, info.build_type) ||
         info.flags.find("-fsanitize") != std::string::npos;
}

std::vector<std::string> warnings_about(const Run& run) {
  std::vector<std::string> warnings;
  if (is_debug_build(run.info)) {
    warnings.emplace_back(
        "This is a debug build, so the hosts are too slow. Build with CMAKE_BUILD_TYPE=Release.");
  }
  if (std::any_of(run.results.begin(), run.results.end(), [](auto& r) { return r.ok() && !r.blocks; })) {
    warnings.emplace_back("The run began with clsweep 1.0.0, whose intervals do not allow for drift.");
  }
  warn_about_load(run, warnings);
  warn_about_consistency(run, warnings);
  for (const DeviceInfo& device : run.devices) warn_about_device(run, device, warnings);
  return warnings;
}

}  // namespace clsweep
