#pragma once

#include "measure/quota.hpp"
#include "runner/metering.hpp"

namespace clsweep {

struct Supervision {
  double seconds_left = 0;  // of the budget
  bool verbose = false;     // pass on what the drivers print

  // Told, several times a second, how many cases and how many of the estimated seconds are done.
  std::function<void(size_t cases, double seconds, const Case& now)> on_progress;
};

// A case that has started.
struct RunningCase {
  size_t index = 0;  // in the plan
  uint64_t side = 0;
  bool compared = false;  // its problem has other sides
  bool ended = false;
  uint64_t generation = 0;  // of the worker that has it prepared
  bool misled = false;      // a pause has spoilt what the worker knows of its times, so it is prepared again
  std::optional<Quota> quota;
  std::optional<FinalCheck> check;
  double check_seconds = 0;
  double spent_seconds = 0;
  std::optional<double>
      first_block_seconds;  // since its last preparation, with the warm-up that was asked for
  int pauses_in_a_row = 0;  // since its last block
  double progress = 0;      // from 0 to 1
};

// Takes single cases through their steps on the workers, and books what comes of each in the run and the
// journal. A step that fails, crashes or hangs ends its own case and no other. Any step may throw Stopped.
class Dispatcher {
 public:
  Dispatcher(Campaign& campaign, Journal& journal, const Supervision& supervision);

  // Makes sure that the device's worker has the case, which a new worker has not. False if the case has
  // ended.
  bool prepare(RunningCase& item);

  // The round that the case waits for; nothing if it has ended or has all its blocks.
  [[nodiscard]] std::optional<size_t> next_round(const RunningCase& item) const;

  // A block of each, in this order. A pause ends the round, without the block that it fell in.
  void take_round(const std::vector<RunningCase*>& items);

  // Checks the cases of a side, gives them their results, and frees their arrays.
  void finish(std::vector<RunningCase>& side);

  // After Stopped: the same for those that have blocks enough, as far as the time allows.
  void finish_early(std::vector<RunningCase>& side);

  // After the last case.
  void meter_peaks();

  // Brings the run's record of other programs' load up to date.
  void note_load();

  [[nodiscard]] double seconds_left() const { return supervision_.seconds_left - watch_.seconds(); }

 private:
  // Crashes and hangs in a row on one device.
  struct Losses {
    int of_new = 0;                                  // since a new case was last prepared
    int of_running = 0;                              // since the worker last answered
    std::map<std::string, int> running_by_workload;  // since one of its cases last had a result
  };

  [[nodiscard]] const Case& spec_of(const RunningCase& item) const { return campaign_.plan[item.index]; }
  [[nodiscard]] const DeviceInfo& device_of(const RunningCase& item) const;
  [[nodiscard]] Unfinished& record_of(const RunningCase& item) const;
  [[nodiscard]] bool is_prepared(const RunningCase& item) const;

  // Nothing if the order ended the case.
  std::optional<Message> ask(RunningCase& item, Order order);

  // The limit, if `seconds` are past it. Throws Stopped when the run is out of time.
  std::optional<double> overdue(double seconds, Task task);

  std::optional<Block> take_block(RunningCase& item);
  void check(RunningCase& item);
  void end_checked(std::vector<RunningCase>& side);
  void end(RunningCase& item, const Result& result);
  void advance(RunningCase& item, double progress);
  [[nodiscard]] bool is_given_up(const RunningCase& item);
  Losses& losses_of(const Case& spec);

  Campaign& campaign_;
  Journal& journal_;
  const Supervision& supervision_;
  RunningWatch watch_;
  Workers workers_;
  uint64_t last_round_ = BlockTimes::no_round;
  double earlier_seconds_ = 0;
  std::map<std::pair<std::string, Params>, Losses> losses_;
  OtherLoad earlier_load_;
  std::map<size_t, double> due_checks_;  // the seconds that each passable case's final check will take
  size_t cases_done_ = 0;
  double seconds_done_ = 0;
  std::optional<RunningWatch> since_signal_;
  bool stopping_ = false;
};

}  // namespace clsweep
