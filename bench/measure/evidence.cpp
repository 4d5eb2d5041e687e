#include "measure/evidence.hpp"

#include <fmt/format.h>

#include "model/intervals.hpp"

namespace clsweep {
namespace {

// Samples that were doubted when they were taken, and that no checked launch has matched since, give way to
// the checked launches of their block. So a slow spell during a later check can take nothing away.
void replace_implausible(Timing checked, std::vector<Block>& blocks, Result& result) {
  size_t taken = 0;
  for (const Block& block : blocks) {
    taken += block.samples.size();
    for (const Timing& timing : block.checked) checked += timing;
  }
  size_t replaced = 0;
  for (Block& block : blocks) {
    if (block.checked.empty()) continue;
    const size_t dropped =
        std::erase_if(block.samples, [&](auto& sample) { return implausibly_fast(sample, checked); });
    std::copy_n(block.checked.begin(), std::min(dropped, block.checked.size()),
                std::back_inserter(block.samples));
    replaced += dropped;
  }
  if (replaced == 0) return;
  result.notes.push_back(
      {2 * replaced >= taken ? Note::Code::many_samples_replaced : Note::Code::samples_replaced,
       fmt::format("{} of {} samples were implausibly fast, and gave way to launches on a poisoned output.",
                   replaced, taken)});
}

std::vector<double> times_of(const std::vector<Timing>& samples, Timer timer) {
  std::vector<double> times(samples.size());
  std::transform(samples.begin(), samples.end(), times.begin(), [&](const Timing& sample) {
    return timer == Timer::event ? sample.event() : sample.wall();
  });
  return times;
}

}  // namespace

bool events_hold(const FinalCheck& check, const std::vector<Block>& blocks) {
  Timing all;
  for (const Block& block : blocks) {
    for (const Timing& timing : block.samples) all += timing;
    for (const Timing& timing : block.checked) all += timing;
  }
  return check.result.timer == Timer::wall || (check.probe_agrees && events_plausible(all, check.overhead));
}

Result result_of(const FinalCheck& check, std::vector<Block> blocks, bool trust_events,
                 const DeviceInfo& device) {
  Result result = check.result;
  replace_implausible(check.checked, blocks, result);
  if (result.timer == Timer::event && !trust_events) {
    result.timer = Timer::wall;
    result.notes.push_back(
        {Note::Code::wall_clock,
         "The driver's event times disagree with the wall clock, so the wall clock was used."});
  }

  std::vector<Timing> samples;
  BlockTimes& medians = result.blocks.emplace();
  for (const Block& block : blocks) {
    samples.insert(samples.end(), block.samples.begin(), block.samples.end());
    medians.rounds.push_back(block.round);
    medians.seconds.push_back(median_of(times_of(block.samples, *result.timer)));
    medians.wall_seconds.push_back(median_of(times_of(block.samples, Timer::wall)));
    result.disturbed |= block.disturbed;
  }
  medians.span_seconds = std::max(blocks.back().at_seconds - blocks.front().at_seconds, 0.0);
  result.seconds = estimate(times_of(samples, *result.timer));
  result.wall_seconds = median_of(times_of(samples, Timer::wall));
  if (result.spec.role == Role::load_latency)
    result.metrics["ns_per_load"] = 1e9 * result.seconds->median / result.metrics["loads"];
  if (check.has_regime) {
    result.regime =
        regime_of(*result.wall_seconds, check.overhead.typical, result.working_set_bytes, device.cache_bytes);
  }
  set_interval(result, device);
  return result;
}

bool is_noisy(const Case& spec, const std::vector<Block>& blocks, const DeviceInfo& device) {
  const bool has_events = spec.group != Group::transfer &&
                          std::none_of(blocks.begin(), blocks.end(),
                                       [](auto& block) { return block.samples.front().impossible_event; });
  return result_of({.result = {.spec = spec, .timer = Timer::event}}, blocks, has_events, device).noisy();
}

}  // namespace clsweep
