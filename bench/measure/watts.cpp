#include "measure/watts.hpp"

#include <cmath>

#include "measure/verify.hpp"

namespace clsweep {
namespace {

constexpr double stretch_batch_seconds = 5e-3;

// How many launches had ended by a time.
struct Milestone {
  double at_seconds = 0;
  double launches = 0;
};

// The launches of a batch count as evenly spread.
double launches_by(const std::vector<Milestone>& milestones, double seconds) {
  const auto after =
      std::find_if(milestones.begin() + 1, milestones.end() - 1,
                   [&](const Milestone& milestone) { return milestone.at_seconds >= seconds; });
  const Milestone& before = *(after - 1);
  return std::lerp(before.launches, after->launches,
                   (seconds - before.at_seconds) / (after->at_seconds - before.at_seconds));
}

}  // namespace

bool can_be_metered(const DeviceInfo& device) {
  const auto source = sensor_source(device);
  return source && !source->is_shared() && (source->joules() || source->gauge());
}

std::optional<MeteredStretch> run_stretch(Candidate& candidate, const SourceOpener& open) {
  // The first launch may compile, or place the arrays.
  candidate.launcher().reset();
  candidate.launch(1);
  candidate.launcher().reset();

  std::optional<PowerSpan> span;
  std::vector<Milestone> milestones;
  {
    const SensorLog log(open, SensorLog::Of::power_alone);
    milestones.push_back({log.seconds(), 0});
    for (uint64_t batch = 1; !span && (milestones.size() < 2 || log.seconds() < longest_stretch_seconds);) {
      const Milestone before = milestones.back();
      candidate.launch(batch);
      milestones.push_back({log.seconds(), before.launches + static_cast<double>(batch)});
      span = log.steady_power();
      const double each = (milestones.back().at_seconds - before.at_seconds) / static_cast<double>(batch);
      batch = std::clamp<uint64_t>(static_cast<uint64_t>(stretch_batch_seconds / each), 1, 16 * batch);
    }
  }
  verify_outputs(candidate.job(), candidate.launcher());
  if (!span) return std::nullopt;
  const double launches =
      launches_by(milestones, span->to_seconds) - launches_by(milestones, span->from_seconds);
  return MeteredStretch{span->seconds(), span->watts, launches / span->seconds(), span->is_counted};
}

}  // namespace clsweep
