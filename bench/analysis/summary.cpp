#include "analysis/summary.hpp"

namespace clsweep {
namespace {

using Results = std::vector<const Result*>;

double cost(const Result& result) { return cost_of(result, result.seconds->median); }
double wall_cost(const Result& result) { return cost_of(result, *result.wall_seconds); }

void keep_faster(const Result*& best, const Result& other, std::optional<double> (Result::*rate)() const) {
  if ((other.*rate)() > (best != nullptr ? (best->*rate)() : std::nullopt)) best = &other;
}

// A small transfer can be served from a cache, so size counts before speed.
void keep_larger(const Result*& best, const Result& other) {
  const auto rank = [](const Result& result) {
    return std::pair(count_of(result.spec.size), result.gb_per_s());
  };
  if (other.gb_per_s() && (best == nullptr || rank(other) > rank(*best))) best = &other;
}

template <class Test>
const Result* fastest(const Results& results, const Test& wanted) {
  const Result* best = nullptr;
  for (const Result* result : results) {
    if (wanted(*result) && (best == nullptr || cost(*result) < cost(*best))) best = result;
  }
  return best;
}

const Result* headline(const Results& results) {
  uint64_t largest = 0;
  for (const Result* result : results) largest = std::max(largest, count_of(result->spec.size));
  return fastest(results, [&](const Result& result) { return count_of(result.spec.size) == largest; });
}

// Wall against wall. Unlike sizes compare only where size no longer matters.
std::optional<double> speed_up(const Result& result, const Results& host) {
  if (host.empty()) return std::nullopt;
  const Result* rival =
      fastest(host, [&](const Result& other) { return other.spec.size == result.spec.size; });
  const Result* largest = headline(host);
  const bool both_in_memory = result.regime == Regime::memory && largest->regime == Regime::memory;
  if (rival == nullptr && (both_in_memory || result.spec.group == Group::compute)) rival = largest;
  if (rival == nullptr) return std::nullopt;
  return wall_cost(*rival) / wall_cost(result);
}

}  // namespace

double cost_of(const Result& result, double seconds) {
  const bool by_ops = result.spec.group == Group::compute && result.ops > 0;
  return seconds / static_cast<double>(by_ops ? result.ops : count_of(result.spec.size));
}

std::vector<Peaks> peaks_of(const Run& run) {
  std::vector<Peaks> all;
  for (const Results& results : grouped(run, [](const Case& spec) { return spec.device; })) {
    Peaks peaks{.device = &run.device(results[0]->spec.device)};
    for (const Result* result : results) {
      const Case& spec = result->spec;
      if (spec.cold()) continue;
      if (spec.role == Role::arithmetic) keep_faster(peaks.arithmetic[spec.type], *result, &Result::gops);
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

std::vector<SummaryRow> summary_rows(const Run& run) {
  const auto problem = [](const Case& spec, const std::string& device) {
    Params params = spec.params;
    params.erase("threads");
    return std::tuple(spec.workload, spec.type, params, device);
  };
  std::map<decltype(problem({}, "")), Results> by_problem;
  for (const Result& result : run.results) {
    if (result.ok()) by_problem[problem(result.spec, result.spec.device)].push_back(&result);
  }
  std::vector<SummaryRow> rows;
  std::map<std::string, size_t> workload_order;
  const auto row_key = [](const Case& spec) {
    return std::tuple(spec.workload, spec.type, spec.params, spec.device);
  };
  for (const Results& results : grouped(run, row_key)) {
    SummaryRow row{.fastest = headline(results)};
    const Case& spec = row.fastest->spec;
    const Result* plain = fastest(results, [&](const Result& other) {
      return other.spec.size == spec.size && other.spec.variant == Variant::plain &&
             !other.spec.local.empty();
    });
    if (plain != nullptr && !run.device(spec.device).is_host()) row.best_local = plain->spec.local;
    row.over_serial = speed_up(*row.fastest, by_problem[problem(spec, "serial")]);
    row.over_openmp = speed_up(*row.fastest, by_problem[problem(spec, "openmp")]);
    workload_order.emplace(spec.workload, workload_order.size());
    rows.push_back(row);
  }
  const auto order = [&](const SummaryRow& row) {
    return std::pair(workload_order[row.fastest->spec.workload], row.fastest->spec.type);
  };
  std::stable_sort(rows.begin(), rows.end(),
                   [&](const auto& a, const auto& b) { return order(a) < order(b); });
  return rows;
}

}  // namespace clsweep
