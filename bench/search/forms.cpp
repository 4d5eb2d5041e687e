#include "search/forms.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "model/text.hpp"
#include "runner/schedule.hpp"

namespace clsweep {
namespace {

struct Entry {
  std::unique_ptr<Candidate> candidate;
  uint64_t batch = 1;
  std::vector<double> costs;

  // Wall time, which no driver can misreport; per operation where forms may run different steps.
  double run(bool per_operation) {
    const double seconds = candidate->launch(batch).wall();
    costs.push_back(per_operation ? seconds / static_cast<double>(candidate->job().ops) : seconds);
    return seconds;
  }
  [[nodiscard]] double best() const { return *std::min_element(costs.begin(), costs.end()); }

  // With few rounds the slowest, so that one launch that the driver dropped cannot set the pace.
  [[nodiscard]] double typical() const {
    return costs.size() < 3 ? *std::max_element(costs.begin(), costs.end()) : median_of(costs);
  }
};

// A CPU's driver compiles again for each local size, and the choice matters little there.
std::vector<Extent> local_sizes(const Workload& workload, const DeviceInfo& device, const Form& form,
                                bool short_search) {
  if (device.is_host()) return {{}};
  std::vector<Extent> locals = {{256}, {128}, {512}, {1024}, {64}};
  if (device.is_cpu()) locals = {{form.tuned ? 256U : 1024U}, {32}};
  if (device.is_cpu() && (short_search || workload.steps > 0 || workload.group != Group::basic))
    locals.resize(1);
  if (!device.is_cpu() && workload.steps > 0) locals = {{512}, {128}};
  if (!form.local.empty()) locals = {form.local};
  std::erase_if(locals, [&](const Extent& local) { return !device.admits(local); });
  if (locals.empty()) locals = {default_shape(device, 1)};
  return locals;
}

// Builds the form and launches it once. A kernel that refuses its local size gets a smaller one.
Entry enter(const Arena& arena, const Case& spec, Form form) {
  for (;; form.local[0] /= 2) {
    try {
      Entry entry{std::make_unique<Candidate>(arena, spec, form)};
      const double seconds = entry.run(arena.workload.steps > 0);
      if (seconds < 1e-3 && !spec.cold())
        entry.batch = static_cast<uint64_t>(std::min(2e-4 / seconds, 1e3)) + 1;
      return entry;
    } catch (const GroupTooLarge&) {
      if (form.local[0] == 1) throw;
    }
  }
}

// Interleaved rounds after the first launch, each dropping those that are clearly behind.
void race(std::vector<Entry>& entries, bool per_operation, double seconds) {
  const Stopwatch watch;
  for (int round = 2; entries.size() > 1 && round <= 40 && (round <= 4 || watch.seconds() < seconds);
       ++round) {
    double lead = std::numeric_limits<double>::infinity();
    for (Entry& entry : entries) {
      entry.run(per_operation);
      lead = std::min(lead, entry.typical());
    }
    const double margin = round < 5 ? 1.2 : 1.03;
    std::erase_if(entries, [&](const Entry& entry) { return entry.best() > margin * lead; });
  }
  if (entries.size() > 1) {
    std::sort(entries.begin(), entries.end(), [](auto& a, auto& b) { return a.typical() < b.typical(); });
  }
}

}  // namespace

std::vector<Form> candidate_forms(const Workload& workload, const DeviceInfo& device, Type type,
                                  bool short_search) {
  std::vector<Form> forms = workload.forms(device, type);
  for (Form& form : forms) form.balanced &= device.kind == Kind::openmp;
  if (short_search && forms.size() > 2) forms.resize(2);
  forms.emplace_back();
  std::vector<Form> candidates;
  for (const Form& form : forms) {
    for (const Extent& local : local_sizes(workload, device, form, short_search)) {
      candidates.push_back(form);
      candidates.back().local = local;
    }
  }
  return candidates;
}

Search search_forms(const Arena& arena, const Case& spec) {
  Search search;
  std::vector<Entry> entries;
  std::exception_ptr last_failure;
  for (const Form& form :
       candidate_forms(arena.workload, arena.device, spec.type, arena.sampling.short_search)) {
    try {
      entries.push_back(enter(arena, spec, form));
    } catch (const Unsupported&) {
      last_failure = std::current_exception();
    } catch (const BuildFailure& failure) {
      last_failure = std::current_exception();
      const std::string note = fmt::format("The form '{}' was left out: {}", form.name(), failure.what());
      if (search.notes.empty()) search.notes.push_back(printable(without_paths(note.substr(0, KiB)), true));
    }
  }
  if (entries.empty()) std::rethrow_exception(last_failure);
  search.candidates = entries.size();
  race(entries, arena.workload.steps > 0, sampling_seconds(spec, arena.sampling));
  search.winner = std::move(entries.front().candidate);
  return search;
}

}  // namespace clsweep
