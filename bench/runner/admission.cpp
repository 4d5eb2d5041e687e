#include "runner/admission.hpp"

#include "measure/quota.hpp"

namespace clsweep {
namespace {

// All problems start within this many passes, if they can. The last then still share most of their rounds'
// time with others, and the first are sampled from the start of the run nearly to its end.
constexpr double passes_to_start_all = Quota::rounds / 2.0;

// A lost worker has to prepare its running cases again, and a long plan should give results as it goes.
constexpr size_t most_running_cases = 512;

// Estimates are rough, and what is running when a budget ends is cut short.
constexpr double share_of_time_left = 1.0 / 3;

void add(Admission::Claim& to, const Admission::Claim& claim) {
  to.cases += claim.cases;
  to.seconds += claim.seconds;
  to.host_bytes += claim.host_bytes;
  for (const auto& [device, bytes] : claim.device_bytes) to.device_bytes[device] += bytes;
}

}  // namespace

Admission::Admission(const Campaign& campaign, double seconds_left, uint64_t host_bytes)
    : campaign_(campaign), host_bytes_(host_bytes) {
  const std::vector<size_t> wanted = campaign.unmeasured();
  const double seconds = campaign.estimated_seconds(wanted);
  seconds_per_pass_ = seconds / passes_to_start_all;
  // Setting the sweeps apart costs their arrays twice, so it is done only where the budget may bite.
  for (Problem& problem : make_problems(campaign, wanted, 2 * seconds > seconds_left)) {
    waiting_.push_back(std::move(problem));
  }
}

bool Admission::fits(const Claim& held, const Claim& more) const {
  Claim both = held;
  add(both, more);
  const auto has_room = [&](const auto& entry) {
    return both.device_bytes[entry.first] <= campaign_.run.device(entry.first).memory_bytes / 2;
  };
  return both.host_bytes <= host_bytes_ &&
         std::all_of(more.device_bytes.begin(), more.device_bytes.end(), has_room);
}

Admission::Admitted Admission::take_next() {
  Admitted taken;
  Problem others;
  for (Side& side : waiting_.front()) {
    const Footprint footprint = footprint_of(campaign_, side);
    const Claim claim{side.size(),
                      campaign_.estimated_seconds(side),
                      footprint.host_bytes,
                      {{campaign_.plan[side[0]].device, footprint.device_bytes}}};
    // A side alone on its device may fill it: the worker knows the real limits.
    Claim shared = claim;
    if (!taken.claim.device_bytes.contains(claim.device_bytes.begin()->first)) shared.device_bytes.clear();
    if (taken.problem.empty() || fits(taken.claim, shared)) {
      add(taken.claim, claim);
      taken.problem.push_back(std::move(side));
    } else {
      others.push_back(std::move(side));
    }
  }
  waiting_.pop_front();
  if (!others.empty()) waiting_.push_front(std::move(others));
  return taken;
}

std::optional<Admission::Admitted> Admission::admit(double seconds_left) {
  if (!next_ && !waiting_.empty()) next_ = take_next();
  if (!next_) return std::nullopt;
  const Claim& claim = next_->claim;
  const bool may_join = !campaign_.one_at_a_time() && seconds_in_pass_ <= seconds_per_pass_ &&
                        running_.cases + claim.cases <= most_running_cases &&
                        running_.seconds + claim.seconds <= share_of_time_left * seconds_left &&
                        fits(running_, claim);
  if (running_.cases > 0 && !may_join) return std::nullopt;
  add(running_, claim);
  seconds_in_pass_ += claim.seconds;
  return std::exchange(next_, std::nullopt);
}

void Admission::correct(Claim& claim, double preparation_seconds) {
  const double more = std::max(preparation_seconds - claim.seconds, 0.0);
  claim.seconds += more;
  running_.seconds += more;
}

void Admission::release(const Claim& claim) {
  running_.cases -= claim.cases;
  running_.seconds -= claim.seconds;
  running_.host_bytes -= claim.host_bytes;
  for (const auto& [device, bytes] : claim.device_bytes) running_.device_bytes[device] -= bytes;
}

}  // namespace clsweep
