#include "store/journal.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "store/json.hpp"
#include "store/migration.hpp"
#include "store/result_file.hpp"
#include "store/soundness.hpp"

namespace clsweep {
namespace {

std::filesystem::path journal_path(const std::filesystem::path& result_file) {
  return whole_path(result_file).string() + ".journal";
}

std::string line_of(const char* kind, const Json& value) { return json_text({{kind, value}}) + "\n"; }

// A later "run" line supersedes all before it, so a journal is never rewritten, only added to.
void take_line(const Json& line, std::optional<Run>& run) {
  if (line.contains("run")) {
    if (line.at("format") > result_format)
      throw UsageError("the journal is from a newer clsweep; resume with that one");
    Run fresh;
    decode(line.at("run"), fresh.info);
    decode(line.at("devices"), fresh.devices);
    decode(line.at("cases"), fresh.results);
    FieldReader{line}("unfinished", fresh.unfinished);
    migrate_samples(line, fresh.unfinished);
    require_sound(fresh);
    run = std::move(fresh);
  } else if (run && line.contains("case")) {
    Result result;
    decode(line.at("case"), result);
    require_sound(result, *run);
    run->unfinished.erase(result.spec.name);
    run->results.push_back(std::move(result));
  } else if (run && line.contains("busy")) {
    decode(line.at("busy"), run->info.busy);
  } else if (run && !line.contains("device")) {
    UnfinishedCases round;
    FieldReader{line}("round", round);
    migrate_samples(line, round);
    require_sound(round);
    for (const auto& [name, more] : round) run->unfinished[name].add(more);
  } else if (run) {
    DeviceInfo device;
    decode(line.at("device"), device);
    run->update(device);
  }
}

// A search measures its best trials again, and audits its winner. Each keeps its first place.
void keep_latest(std::vector<Result>& results) {
  std::map<std::string, size_t> places;
  std::vector<Result> latest;
  for (Result& result : results) {
    const auto [place, is_new] = places.emplace(result.spec.name, latest.size());
    (is_new ? latest.emplace_back() : latest[place->second]) = std::move(result);
  }
  results = std::move(latest);
}

}  // namespace

std::optional<Run> parse_journal(std::string_view text) {
  std::optional<Run> run;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    try {
      take_line(Json::parse(text.substr(0, end)), run);
    } catch (const UsageError&) {
      throw;
    } catch (const std::exception&) {
      continue;  // damaged, or being written when a run was killed: its cases are measured again
    }
  }
  if (run) keep_latest(run->results);
  return run;
}

std::optional<Run> recover_journal(const std::filesystem::path& result_file) {
  const std::filesystem::path path = journal_path(result_file);
  return std::filesystem::exists(path) ? parse_journal(read_file(path, 4 * GiB)) : std::nullopt;
}

Journal::Journal(const std::filesystem::path& result_file)
    : file_(
          journal_path(result_file),
          fmt::format("another run is using '{}'; wait for it or name another file", result_file.string())) {
  const std::string head = trim(InputFile(file_.path()).head(16));
  if (!head.starts_with("{\"format\":") && !std::string_view("{\"format\":").starts_with(head) &&
      head[0] != '\0') {
    throw UsageError(
        fmt::format("'{}' is in the journal's place, and is not a journal; move it, or name another file",
                    file_.path().string()));
  }
}

void Journal::begin(const Run& run) {
  const Json line = {{"format", result_format},
                     {"run", encode(run.info)},
                     {"devices", encode(run.devices)},
                     {"cases", encode(run.results)},
                     {"unfinished", encode(run.unfinished)}};
  // The line break ends whatever a killed run left unfinished.
  write("\n" + json_text(line) + "\n");
  sync();
}

void Journal::append(const Result& result) { write(line_of("case", encode(result))); }
void Journal::append(const OtherLoad& busy) { write(line_of("busy", encode(busy)), false); }

void Journal::append(const DeviceInfo& device) { write(line_of("device", encode(device))); }

void Journal::append(const UnfinishedCases& round) {
  write(line_of("round", encode(round)), since_sync_.seconds() > 1);
}

void Journal::write(std::string_view text, bool needs_sync) {
  sync_due_ |= needs_sync;
  try {
    file_.append(text);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot write '{}': {}; make room, then run again with --resume",
                                         file_.path().string(), error.what()));
  }
}

void Journal::sync() {
  if (!std::exchange(sync_due_, false)) return;
  file_.sync();
  since_sync_ = {};
}

}  // namespace clsweep
