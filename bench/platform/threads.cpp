#include "platform/threads.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <functional>

#include "model/text.hpp"
#include "platform/topology.hpp"

namespace clsweep {
namespace {

const Environment& usual_pinning() {
  static const Environment usual = {{"OMP_PROC_BIND", "spread"}, {"OMP_PLACES", "cores"}};
  return usual;
}

const std::vector<std::string>& pinning_variables() {
  static const std::vector<std::string> names = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY",
                                                 "KMP_AFFINITY"};
  return names;
}

std::string settings_text(const Environment& variables, const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    if (variables.contains(name)) text += fmt::format(" {}={}", name, variables.at(name).value_or(""));
  }
  return printable(trim(text));
}

std::string cause_of_sharing(uint64_t threads) {
  Environment own = environment();
  if (threads > machine::cpus_at_start().size()) {
    return threads == usable_threads() ? settings_text(own, {"OMP_NUM_THREADS"})
                                       : fmt::format("--threads {}", threads);
  }
  Environment unusual = own;
  for (const auto& [name, value] : usual_pinning()) {
    if (unusual.contains(name) && unusual.at(name) == value) unusual.erase(name);
  }
  const std::string chosen = settings_text(unusual, pinning_variables());
  return chosen.empty() ? settings_text(own, pinning_variables()) : chosen;
}

std::vector<machine::Cpus> allowed_cores() {
  std::map<machine::Cpus, machine::Cpus> by_core;
  for (const unsigned cpu : machine::cpus_at_start()) by_core[cores_of({cpu})].insert(cpu);
  std::vector<machine::Cpus> cores;
  cores.reserve(by_core.size());
  for (const auto& [core, cpus] : by_core) cores.push_back(cpus);
  return cores;
}

}  // namespace

Environment default_pinning() {
  if (!machine::openmp_can_pin()) return {};
  const Environment own = environment();
  // The libraries' own variables give way to the standard ones, so those must stay unset beside them.
  if (own.contains("GOMP_CPU_AFFINITY") || own.contains("KMP_AFFINITY")) return {};
  Environment changes = usual_pinning();
  std::erase_if(changes, [&](const auto& variable) { return own.contains(variable.first); });
  return changes;
}

std::string pinning_text() {
  if (!machine::openmp_can_pin()) return "spread by clsweep";
  Environment variables = default_pinning();
  variables.merge(environment());
  return settings_text(variables, pinning_variables());
}

std::vector<unsigned> spread_over(const std::vector<machine::Cpus>& cores, uint64_t threads) {
  std::multimap<size_t, unsigned> by_rank_in_core;
  for (const machine::Cpus& core : cores) {
    size_t rank = 0;
    for (const unsigned cpu : core) by_rank_in_core.emplace(rank++, cpu);
  }
  std::vector<unsigned> order;
  for (const auto& [rank, cpu] : by_rank_in_core) order.push_back(cpu);
  std::vector<unsigned> places;
  for (uint64_t thread = 0; thread < threads; ++thread)
    places.push_back(order[threads < cores.size() ? thread * cores.size() / threads : thread % order.size()]);
  return places;
}

void take_place_in_team() {
  if (machine::openmp_can_pin()) return;
  static const std::vector<machine::Cpus> cores = allowed_cores();
  const std::vector<unsigned> places = spread_over(cores, static_cast<uint64_t>(omp_get_num_threads()));
  pin_thread(places[static_cast<size_t>(omp_get_thread_num())]);
}

// A largest matching, by augmenting paths.
size_t places_to_themselves(const std::vector<machine::Cpus>& choices) {
  std::map<unsigned, size_t> holders;
  machine::Cpus tried;
  const std::function<bool(size_t)> seat = [&](size_t thread) {
    for (const unsigned place : choices[thread]) {
      if (holders.emplace(place, thread).second) return true;
    }
    for (const unsigned place : choices[thread]) {
      if (!tried.insert(place).second || !seat(holders[place])) continue;
      holders[place] = thread;
      return true;
    }
    return false;
  };
  for (size_t thread = 0; thread < choices.size(); ++thread) {
    if (seat(thread)) tried.clear();
  }
  return holders.size();
}

Facts team_conditions(uint64_t threads) {
  std::vector<machine::Cpus> cpus(threads);
#pragma omp parallel num_threads(threads)
  cpus[static_cast<size_t>(omp_get_thread_num())] = machine::cpus_of_thread();
  std::vector<machine::Cpus> cores(threads);
  std::transform(cpus.begin(), cpus.end(), cores.begin(), cores_of);
  const uint64_t used = places_to_themselves(cores);
  const uint64_t allowed = cores_of(machine::cpus_at_start()).size();

  Facts facts = {{"threads", std::to_string(threads)}, {"cores", std::to_string(used)}};
  // Two hardware threads of one core are as good as it gets, once every core is at work.
  if (places_to_themselves(cpus) < threads || used < std::min(threads, allowed)) {
    facts["shared_cores"] = cause_of_sharing(threads);
  } else if (threads == usable_threads() && threads < within_quota(allowed)) {
    facts["idle_cores"] = settings_text(environment(), {"OMP_NUM_THREADS", "OMP_THREAD_LIMIT"});
  }
  return facts;
}

}  // namespace clsweep
