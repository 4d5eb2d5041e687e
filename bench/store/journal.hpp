// The record of a run in progress: a line of JSON for the run, then one for each round and result.
#pragma once

#include "model/result.hpp"
#include "platform/files.hpp"

namespace clsweep {

// Whatever is whole of a journal that may be cut at any byte; nothing if not even its first line is.
std::optional<Run> parse_journal(std::string_view text);

// What a killed run left beside its result file.
std::optional<Run> recover_journal(const std::filesystem::path& result_file);

// `<result file>.journal`. Holding it open locks the result file against other runs.
class Journal {
 public:
  // Throws a UsageError if another run holds it.
  explicit Journal(const std::filesystem::path& result_file);

  // Starts again, with the run's devices and the results that it has so far.
  void begin(const Run& run);
  void append(const Result& result);
  void append(const OtherLoad& busy);
  void append(const DeviceInfo& device);
  void append(const UnfinishedCases& round);

  // Waits until the disk has every result. Rounds alone are synced once a second.
  void sync();

  // Once the result file holds everything.
  void discard() const { file_.remove(); }

 private:
  void write(std::string_view text, bool needs_sync = true);

  LockedFile file_;
  bool sync_due_ = false;
  Stopwatch since_sync_;
};

}  // namespace clsweep
