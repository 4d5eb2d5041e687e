#include "analysis/advice.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/headline.hpp"
#include "model/text.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

// The workloads that count their copies, each after its twin.
std::string workloads_with_twins() {
  std::string list;
  for (const Workload& workload : built_in_workloads()) {
    if (workload.twin) list += fmt::format("{}{},{}", list.empty() ? "" : ",", *workload.twin, workload.name);
  }
  return list;
}

void add_missing(const Run& run, uint64_t file, Advice& advice) {
  // The offloading question is about the built-in workloads: a user's kernel has no C++ twin.
  const bool users_kernel = !run.results.empty() && run.results[0].spec.group == Group::user;
  bool has_opencl = false;
  for (const DeviceInfo& device : run.devices) {
    if (device.is_host()) continue;
    has_opencl = true;
    const auto here = [&](const auto& entry) {
      return entry.subject.file == file && entry.subject.device == device.id;
    };
    std::set<std::string> hosts_with_transfers;
    for (const OffloadAdvice& entry : advice.offload) {
      if (here(entry) && entry.with_transfers && entry.resident.smallest < entry.resident.largest)
        hosts_with_transfers.insert(entry.host);
    }
    const std::string id = shell_quote(device.id);
    if (std::none_of(advice.local_sizes.begin(), advice.local_sizes.end(), here) &&
        std::none_of(advice.fastest.begin(), advice.fastest.end(), here)) {
      advice.missing.push_back(
          {fmt::format("Which local size is best on {}?", advice.label(file, device.id)),
           users_kernel
               ? run.info.command
               : fmt::format("clsweep run --devices {} --workloads basic --variants plain --local auto,all",
                             id)});
    }
    if (!users_kernel && hosts_with_transfers.size() < 2) {
      advice.missing.push_back(
          {fmt::format("From which size does {} beat both hosts, transfers counted?",
                       advice.label(file, device.id)),
           fmt::format("clsweep run --devices {},openmp,serial --workloads {}", id, workloads_with_twins())});
    }
  }
  if (!has_opencl)
    advice.missing.push_back({"Which local size, and does a device pay?", "clsweep run --devices all"});
  if (file > 0 &&
      std::none_of(advice.portable.begin(), advice.portable.end(), [](auto& p) { return !p.file; })) {
    advice.missing.push_back({"Which local size suits all these devices?",
                              "clsweep run --workloads basic --variants plain --local all"});
  }
}

void add_doubts(const Run& run, uint64_t file, Advice& advice) {
  std::vector<std::string> doubts = run.info.warnings;
  std::map<std::string, size_t> failures;
  for (const Result& result : run.results) {
    if (!result.ok() && result.status != Status::skipped) ++failures[result.spec.device];
  }
  for (const auto& [id, count] : failures) {
    doubts.push_back(
        fmt::format("{} case{} failed on {}, and the advice rests on the others; `clsweep table --view "
                    "problems` says why.",
                    count, count == 1 ? "" : "s", advice.device(file, id).name));
  }
  for (const std::string& doubt : doubts) advice.doubts.push_back(advice.in_run(file, doubt));
}

}  // namespace

Subject subject_of(const Run& run, uint64_t file, const Case& spec) {
  return {file, spec.device, run.device(spec.device).shown_name(), spec.workload, spec.type, spec.params};
}

Advice advise(std::span<const Run> runs, std::optional<double> fraction,
              const std::vector<std::string>& file_stems) {
  Advice advice{.fraction = fraction};
  add_names(runs, file_stems, advice);
  if (fraction && *fraction < 1) advice.ceiling = 1 / (1 - *fraction);
  for (uint64_t file = 0; file < runs.size(); ++file) add_fastest(runs[file], file, advice);
  advise_on_local_sizes(runs, advice);
  for (uint64_t file = 0; file < runs.size(); ++file) {
    const std::vector<Comparison> comparisons = comparisons_of(runs[file], file);
    advice.comparisons.insert(advice.comparisons.end(), comparisons.begin(), comparisons.end());
    advise_on_offloading(runs[file], file, advice);
    add_findings(runs[file], file, advice);
    add_hierarchies(runs[file], file, advice);
    add_missing(runs[file], file, advice);
    add_doubts(runs[file], file, advice);
  }
  advice.headline = headline_of(advice);
  return advice;
}

}  // namespace clsweep
