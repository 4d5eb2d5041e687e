#include "runner/supervisor.hpp"

#include <list>

#include "runner/admission.hpp"
#include "runner/scope.hpp"
#include "sensors/peaks.hpp"

namespace clsweep {
namespace {

struct RunningProblem {
  std::vector<std::vector<RunningCase>> sides;
  Admission::Claim claim;
  size_t rounds = 0;
};

// A quarter of what is free stays so: each worker checks its own case against what is left by then.
uint64_t host_room() {
  return std::min(room_for_arrays(machine::total_memory_bytes()), machine::free_memory_bytes() / 4 * 3);
}

class Supervisor {
 public:
  Supervisor(const Campaign& campaign, Dispatcher& dispatcher)
      : dispatcher_(dispatcher), admission_(campaign, dispatcher.seconds_left(), host_room()) {}

  // Starts some problems, and gives every running one a round. Returns false when there are none.
  bool take_pass() {
    admission_.begin_pass();
    while (const auto next = admission_.admit(dispatcher_.seconds_left())) start(next->problem, next->claim);

    if (running_.empty()) return false;
    for (auto problem = running_.begin(); problem != running_.end();) {
      dispatcher_.take_round(due_cases(*problem));
      ++problem->rounds;
      if (!due_cases(*problem).empty()) {
        ++problem;
        continue;
      }
      for (auto& side : problem->sides) dispatcher_.finish(side);
      admission_.release(problem->claim);
      problem = running_.erase(problem);
    }
    return true;
  }

  void finish_early() {
    for (RunningProblem& problem : running_) {
      for (auto& side : problem.sides) dispatcher_.finish_early(side);
    }
  }

 private:
  void start(const Problem& problem, const Admission::Claim& claim) {
    const RunningWatch watch;
    RunningProblem& started = running_.emplace_back(RunningProblem{.claim = claim});
    for (const Side& side : problem) {
      started.sides.emplace_back();
      for (const size_t index : side)
        started.sides.back().push_back({.index = index, .side = side[0], .compared = problem.size() > 1});
    }
    for (auto& side : started.sides) {
      for (RunningCase& item : side) dispatcher_.prepare(item);
    }
    admission_.correct(started.claim, watch.seconds());
  }

  // Those that wait for the earliest round, in the order of their turns. No side always goes first, and no
  // case always follows the same one, even among those that take part only in every second round.
  std::vector<RunningCase*> due_cases(RunningProblem& problem) const {
    const size_t count = problem.sides.size();
    const size_t first = problem.rounds + problem.rounds / count;
    const bool backwards = (problem.rounds + 1) / 2 % 2 == 1;
    std::map<size_t, std::vector<RunningCase*>> by_round;
    for (size_t turn = 0; turn < count; ++turn) {
      auto& side = problem.sides[(first + turn) % count];
      for (size_t k = 0; k < side.size(); ++k) {
        RunningCase& item = side[backwards ? side.size() - 1 - k : k];
        if (const auto round = dispatcher_.next_round(item)) by_round[*round].push_back(&item);
      }
    }
    return by_round.empty() ? std::vector<RunningCase*>{} : by_round.begin()->second;
  }

  Dispatcher& dispatcher_;
  Admission admission_;
  std::list<RunningProblem> running_;
};

}  // namespace

bool supervise(Campaign& campaign, Journal& journal, const Supervision& supervision) {
  Dispatcher dispatcher(campaign, journal, supervision);
  Supervisor supervisor(campaign, dispatcher);
  bool complete = true;
  try {
    while (supervisor.take_pass()) continue;
    dispatcher.meter_peaks();
  } catch (const Stopped&) {
    supervisor.finish_early();
    complete = false;
  }
  dispatcher.note_load();
  for (DeviceInfo& device : campaign.run.devices) set_theoretical_peaks(device, campaign.run.results);
  return complete;
}

}  // namespace clsweep
