// Where a run's result file and journal go, and what becomes of the runs that are there already.
#pragma once

#include "store/journal.hpp"

namespace clsweep {

class ResultPlace {
 public:
  // Without a name, a new dated file. Touches nothing yet.
  explicit ResultPlace(const std::optional<std::string>& name);

  // Locks the place against other runs. Throws a UsageError.
  void claim();

  [[nodiscard]] bool on_stdout() const { return scratch_.has_value(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Journal& journal() { return *journal_; }

  // That of a killed run's journal, or else of the file.
  [[nodiscard]] std::optional<Run> earlier_run() const;

  // Forgetting --resume must not cost the hours that a killed run has in its journal.
  void save_abandoned_run() const;

  // Writes the file and ends the journal. Returns lines that say where the results are.
  [[nodiscard]] std::string store(const Run& run, const std::string& text, bool resumed) const;

 private:
  [[nodiscard]] std::filesystem::path beside(std::string_view suffix) const;
  [[nodiscard]] bool holds_more_than(const Run& run, bool resumed) const;

  std::optional<ScratchFolder> scratch_;  // for the journal of a run that goes to stdout
  std::filesystem::path path_;
  std::optional<Journal> journal_;
};

}  // namespace clsweep
