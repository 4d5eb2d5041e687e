#include "analysis/summary.hpp"

#include <set>

#include "analysis/tuning.hpp"
#include "workloads/common/registry.hpp"

namespace clsweep {
namespace {

using Results = std::vector<const Result*>;

double cost(const Result& result) { return cost_of(result, result.seconds->median); }

void keep_faster(const Result*& best, const Result& other, std::optional<double> (Result::*rate)() const) {
  if ((other.*rate)() > (best != nullptr ? (best->*rate)() : std::nullopt)) best = &other;
}

// A small array can be served from a cache, so size counts before speed.
void keep_larger(const Result*& best, const Result& other) {
  const auto rank = [](const Result& result) {
    return std::tuple(count_of(result.spec.size), result.gb_per_s(), -cost(result));
  };
  const bool has_figure = other.gb_per_s() || ns_per_load(other);
  if (has_figure && (best == nullptr || rank(other) > rank(*best))) best = &other;
}

// The fastest at the largest size.
const Result* headline(const Results& results) {
  const auto rank = [](const Result* result) {
    return std::pair(count_of(result->spec.size), -cost(*result));
  };
  return *std::max_element(results.begin(), results.end(),
                           [&](auto* a, auto* b) { return rank(a) < rank(b); });
}

bool has_many_macros(const Run& run) {
  constexpr size_t most_rows = 12;
  std::set<Params> combinations;
  for (const Result& result : run.results) {
    if (result.spec.group == Group::user) combinations.insert(macros_among(result.spec.params));
    if (result.spec.trial || combinations.size() > most_rows) return true;
  }
  return false;
}

SummaryRow winners_row(Results results) {
  const Extent size = headline(results)->spec.size;
  std::erase_if(results, [&](const Result* result) { return result->spec.size != size; });
  const Result* winner = winner_among(results);
  return {winner, without_macros(winner->spec.params)};
}

}  // namespace

double cost_of(const Result& result, double seconds) {
  const Case& spec = result.spec;
  if (const auto loads = result.metrics.find("loads"); loads != result.metrics.end())
    return seconds / loads->second;
  // A workload with its copies stands against its twin, so its work is counted as the twin's is.
  Group group = spec.group;
  for (const Workload& workload : built_in_workloads()) {
    if (spec.twin == workload.name) group = workload.group;
  }
  uint64_t work = 0;
  if (group == Group::compute || group == Group::hierarchy) work = result.ops;
  if (group == Group::hierarchy && work == 0) work = result.bytes;
  return seconds / static_cast<double>(work > 0 ? work : count_of(spec.size));
}

std::optional<double> ns_per_load(const Result& result) {
  const auto found = result.metrics.find("ns_per_load");
  const bool is_measured =
      result.spec.role == Role::load_latency && found != result.metrics.end() && found->second > 0;
  return is_measured ? std::optional(found->second) : std::nullopt;
}

std::string caveat_of(const Result& result) {
  for (const Note& note : result.notes) {
    if (note.code == Note::Code::caveat) return note.text;
  }
  return "";
}

bool is_on_a_curve(const Result& result) {
  return result.ok() && result.spec.params.empty() && result.regime != Regime::launch &&
         result.working_set_bytes > 0;
}

std::vector<Peaks> peaks_of(const Run& run) {
  std::vector<Peaks> all;
  for (const Results& results : grouped(run, [](const Case& spec) { return spec.device; })) {
    Peaks peaks{.device = &run.device(results[0]->spec.device)};
    for (const Result* result : results) {
      const Case& spec = result->spec;
      if (spec.cold()) continue;
      if (spec.role == Role::arithmetic) keep_faster(peaks.arithmetic[spec.type], *result, &Result::gops);
      if (spec.role == Role::matrix_units) keep_faster(peaks.matrix[spec.type], *result, &Result::gops);
      if (spec.role == Role::packed_dot) keep_faster(peaks.packed_dot, *result, &Result::gops);
      if (spec.role == Role::both_ways) keep_larger(peaks.both_ways, *result);
      if (spec.role == Role::load_latency && result->regime == Regime::memory && is_on_a_curve(*result))
        keep_larger(peaks.memory_latency, *result);
      if (spec.role == Role::upload) keep_larger(peaks.upload, *result);
      if (spec.role == Role::download) keep_larger(peaks.download, *result);
      if (spec.role == Role::memory && result->regime == Regime::memory) {
        keep_faster(peaks.memory, *result, &Result::gb_per_s);
      }
      if (spec.role == Role::latency && (peaks.latency == nullptr || cost(*result) < cost(*peaks.latency)))
        peaks.latency = result;
    }
    all.push_back(peaks);
  }
  std::stable_sort(all.begin(), all.end(), [](auto& a, auto& b) { return a.device->kind < b.device->kind; });
  return all;
}

std::vector<const Result*> working_peaks(const Peaks& peaks) {
  Results all = {peaks.memory};
  for (const auto& [type, result] : peaks.arithmetic)
    all.insert(type == Type::f32 ? all.begin() + 1 : all.end(), result);
  all.push_back(peaks.packed_dot);
  for (const auto& [type, result] : peaks.matrix) all.push_back(result);
  std::erase(all, nullptr);
  return all;
}

std::vector<SummaryRow> summary_rows(const Run& run) {
  std::vector<SummaryRow> rows;
  std::map<std::string, size_t> workload_order;
  const bool folded = has_many_macros(run);
  const auto row_key = [&](const Case& spec) {
    return std::tuple(spec.workload, spec.type, folded ? without_macros(spec.params) : spec.params,
                      spec.device);
  };
  for (const Results& results : grouped(run, row_key)) {
    const Case& spec = results[0]->spec;
    workload_order.emplace(spec.workload, workload_order.size());
    rows.push_back(folded ? winners_row(results) : SummaryRow{headline(results), spec.params});
  }
  const auto order = [&](const SummaryRow& row) {
    return std::pair(workload_order[row.fastest->spec.workload], row.fastest->spec.type);
  };
  std::stable_sort(rows.begin(), rows.end(),
                   [&](const auto& a, const auto& b) { return order(a) < order(b); });
  return rows;
}

}  // namespace clsweep
