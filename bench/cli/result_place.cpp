#include "cli/result_place.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "model/text.hpp"
#include "platform/machine.hpp"
#include "platform/terminal.hpp"
#include "platform/wrapping.hpp"
#include "store/result_file.hpp"
#include "user_kernel/vote.hpp"

namespace clsweep {
namespace {

namespace fs = std::filesystem;

fs::path unused_name(const std::string& stem) {
  std::string name = stem + ".json";
  for (int n = 2; fs::exists(name) || fs::exists(name + ".journal"); ++n)
    name = fmt::format("{}-{}.json", stem, n);
  return name;
}

bool has_contents(const fs::path& path) {
  return fs::exists(path) && !trim(InputFile(path).head(KiB)).empty();
}

}  // namespace

ResultPlace::ResultPlace(const std::optional<std::string>& name) {
  if (name && is_stdout(*name)) {
    path_ = scratch_.emplace().path() / "stdout.json";
  } else {
    path_ = name ? fs::path(*name) : unused_name("clsweep-" + machine::utc_text("%Y%m%d-%H%M%S"));
  }
}

void ResultPlace::claim() {
  require_replaceable(path_, Output::result);
  journal_.emplace(path_);
}

fs::path ResultPlace::beside(std::string_view suffix) const {
  return unused_name(fs::path(path_).replace_extension().concat(suffix).string());
}

std::optional<Run> ResultPlace::earlier_run() const {
  std::optional<Run> run = recover_journal(path_);
  if (!run && has_contents(path_)) run = read_result_file(path_);
  return run;
}

void ResultPlace::save_abandoned_run() const {
  std::optional<Run> run = recover_journal(path_);
  if (!run || (run->results.empty() && run->unfinished.empty())) return;
  withhold_unjudged(*run);
  settle_disagreements(run->results);
  const fs::path saved = beside("-unfinished");
  replace_file(saved, result_file_text(*run, advise({&*run, 1}), {}));
  print_status(ending_in_path(run->info.command.starts_with(check_command_name)
                                  ? "An unfinished check was here. Its speeds are now in"
                                  : "An unfinished run was here, which --resume can finish. It is now in",
                              saved.string()));
}

bool ResultPlace::holds_more_than(const Run& run, bool resumed) const {
  if (!has_contents(path_)) return false;
  const auto ok_cases = [](const Run& of) {
    return std::count_if(of.results.begin(), of.results.end(), std::mem_fn(&Result::ok));
  };
  try {
    const Run earlier = read_result_file(path_);
    if (resumed && earlier.info.date == run.info.date && !earlier.info.complete) return false;
    return ok_cases(earlier) > ok_cases(run) ||
           (earlier.info.complete && !run.info.complete && ok_cases(earlier) > 0);
  } catch (const UsageError&) {
    return true;  // it is damaged or newer, so there is no telling
  }
}

std::string ResultPlace::store(const Run& run, const std::string& text, bool resumed) const {
  std::string lines;
  if (on_stdout()) {
    print_result(text);
  } else {
    if (holds_more_than(run, resumed)) {
      const fs::path kept = beside("-earlier");
      replace_file(kept, read_file(path_, 4 * GiB));
      lines =
          ending_in_path("This run is no substitute for the earlier one, which is kept as", kept.string());
    }
    replace_file(path_, text);
    lines += ending_in_path("The results are in", path_.string());
  }
  journal_->discard();
  return lines;
}

}  // namespace clsweep
