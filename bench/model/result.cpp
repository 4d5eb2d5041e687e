#include "model/result.hpp"

#include "model/errors.hpp"
#include "model/text.hpp"

namespace clsweep {

std::optional<double> Result::rate(uint64_t amount) const {
  if (!ok() || !seconds || amount == 0) return std::nullopt;
  return static_cast<double>(amount) / seconds->median / 1e9;
}

bool Result::has_note(Note::Code code) const {
  return std::any_of(notes.begin(), notes.end(), [&](const Note& note) { return note.code == code; });
}

void Result::fail(Cause code, std::string_view why) {
  constexpr size_t longest_reason = 8 * KiB;
  status = status_of(code);
  cause = code;
  reason = printable(without_paths(why.substr(0, longest_reason)), true);
  check.reset();
  regime.reset();
  timer.reset();
  seconds.reset();
  wall_seconds.reset();
  blocks.reset();
  disturbed = false;
  metrics.clear();
  audit.reset();
  if (spec.trial) spec.trial->seconds.reset();
}

Result failed(const Case& spec, Cause cause, std::string_view reason) {
  Result result{.spec = spec};
  result.fail(cause, reason);
  return result;
}

void Unfinished::add(const Unfinished& later) {
  if (later.work != work) blocks.clear();
  work = later.work;
  choice = later.choice;
  blocks.insert(blocks.end(), later.blocks.begin(), later.blocks.end());
}

const DeviceInfo& Run::device(const std::string& id) const {
  for (const DeviceInfo& candidate : devices) {
    if (candidate.id == id) return candidate;
  }
  throw UsageError("a case names the device '" + id + "', which the file does not list");
}

void Run::update(const DeviceInfo& device) {
  std::replace_if(
      devices.begin(), devices.end(), [&](auto& known) { return known.id == device.id; }, device);
}

int Run::exit_status() const {
  const auto is_failure = [](const Result& r) { return !r.ok() && r.status != Status::skipped; };
  const bool measured = std::any_of(results.begin(), results.end(), [](const Result& r) { return r.ok(); });
  return measured && info.problems.empty() && std::none_of(results.begin(), results.end(), is_failure) ? 0
                                                                                                       : 1;
}

Regime regime_of(double seconds, double empty_launch_seconds, uint64_t working_set_bytes,
                 uint64_t cache_bytes) {
  if (seconds < 2 * empty_launch_seconds) return Regime::launch;
  return working_set_bytes / memory_from_caches >= cache_bytes ? Regime::memory : Regime::cache;
}

}  // namespace clsweep
