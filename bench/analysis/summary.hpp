// Which cases stand for a run. The pointers are into the Run.
#pragma once

#include "model/result.hpp"

namespace clsweep {

// A device's best warm cases; null where it has none.
struct Peaks {
  const DeviceInfo* device = nullptr;
  std::map<Type, const Result*> arithmetic;
  const Result* memory = nullptr;
  const Result* upload = nullptr;
  const Result* download = nullptr;
  const Result* latency = nullptr;
  std::map<Type, const Result*> matrix;
  const Result* packed_dot = nullptr;
  const Result* both_ways = nullptr;
  const Result* memory_latency = nullptr;
};

// One workload, type and set of parameters on one device, at its largest size. A user's kernel with many
// combinations of macros has one row for them all, which shows the winner.
struct SummaryRow {
  const Result* fastest = nullptr;
  Params params;  // that all its cases share
};

std::vector<Peaks> peaks_of(const Run& run);

// Those of memory, arithmetic and the matrix units, whose watts are measured. The most asked for come first.
std::vector<const Result*> working_peaks(const Peaks& peaks);

std::vector<SummaryRow> summary_rows(const Run& run);

// Of a case that measures it.
std::optional<double> ns_per_load(const Result& result);

// What a reader of the case's figure must know, or nothing.
std::string caveat_of(const Result& result);

// Whether a case shows the device as it is at its working set: not cold, nor on a chosen number of threads,
// nor waiting for the launch.
bool is_on_a_curve(const Result& result);

// Seconds for each unit of work: loads, operations or bytes where launches may differ in length, else
// elements.
double cost_of(const Result& result, double seconds);

// The ok results, grouped by `key` in order of first appearance.
template <class KeyOf>
std::vector<std::vector<const Result*>> grouped(const Run& run, const KeyOf& key) {
  std::map<std::invoke_result_t<KeyOf, const Case&>, size_t> positions;
  std::vector<std::vector<const Result*>> groups;
  for (const Result& result : run.results) {
    if (!result.ok()) continue;
    const auto [place, is_new] = positions.emplace(key(result.spec), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&result);
  }
  return groups;
}

}  // namespace clsweep
